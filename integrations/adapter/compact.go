package adapter

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/structural-compression/continuum/pipeline"
	"github.com/structural-compression/continuum/transcript"
)

// The Harness prices a message at a token per four units of text, plus overheads.
// pi's estimate is the same without the overheads.
const (
	unitsPerToken = 4
	blockTokens   = 4
	frameTokens   = 98 // the message that wraps a summary's blocks
)

// The values of record.Source.
const (
	fromLog   = "log"
	fromInput = "input"
)

// A record is what a host logs beside the checkpoint.
type record struct {
	Backend string `json:"backend"`
	Mode    string `json:"mode"`
	// Source says whether the original messages were compiled, or the span as the
	// host passed it.
	Source string `json:"source"`
	// PublishedTokens is the framed checkpoint's size by the host's measure.
	PublishedTokens int            `json:"publishedTokens"`
	Audit           pipeline.Audit `json:"audit"`
}

type compiled struct {
	Text   string            `json:"text"`
	Images []json.RawMessage `json:"images"`
	Record record            `json:"record"`
	// Decision is one line for the host's log.
	Decision string `json:"decision"`
	// Notice, unless empty, tells the user how the checkpoint fell short of the settings.
	Notice string `json:"notice,omitempty"`
}

func (req *request) compact(ctx context.Context, cfg pipeline.Config, conn connection) (*compiled, error) {
	m, err := req.material()
	if err != nil {
		return nil, err
	}
	if m.source == fromInput {
		cfg.RecallTool = false // its citations are not the log's
	}
	cfg.Focus = cmp.Or(req.Focus, cfg.Focus)
	room := roomFor(req.SpanTokens)
	size := func(r *pipeline.Result) int { return unitsPerToken * price(r.Text, m.stillShown(r.Images)) }

	// Local extraction goes first even in mode "extract": it takes milliseconds, and
	// a span that it cannot fit is refused before a model call is spent.
	local := cfg
	if cfg.Mode == pipeline.ModeExtract {
		local.Mode = pipeline.ModeDeterministic
	}
	result, err := compactWithin(ctx, m.Transcript, local, room, size)
	if err != nil {
		return nil, fmt.Errorf("a span of %d tokens: %w", req.SpanTokens, err)
	}
	if cfg.Mode == pipeline.ModeExtract {
		cfg.Extractor = hostModel{conn, cfg.ExtractorMaxTokens}
		if extracted, err := compactWithin(ctx, m.Transcript, cfg, room, size); err == nil {
			result = extracted
		} else {
			result.Audit.StepsDown = append(result.Audit.StepsDown, pipeline.StepDown{To: pipeline.RungLocal, Reason: err.Error()})
		}
	}

	images := m.stillShown(result.Images)
	result.Audit.Images = len(images)
	r := record{"continuum", result.Audit.Mode, m.source, frameTokens + price(result.Text, images), result.Audit}
	decision := fmt.Sprintf("%d tokens became %d: %s", req.SpanTokens, r.PublishedTokens, r.describeAudit())
	notices := describeSteps(result.Audit.StepsDown)
	if m.unusedLog != nil {
		notices = append(notices, "fell back on the host's span, without recall: "+m.unusedLog.Error())
	}
	return &compiled{result.Text, images, r, decision, strings.Join(notices, "; ")}, nil
}

// roomFor returns the units that may replace a span. The Harness wants the framed
// checkpoint to be strictly smaller than the span. One that is barely smaller would
// soon be compacted again, so all but short spans are halved.
func roomFor(spanTokens int) int {
	const shortSpan = 800
	most := spanTokens - frameTokens - 1
	return unitsPerToken * min(most, max(most/2, shortSpan))
}

// price returns the Harness's estimate for the blocks of a summary.
func price(text string, images []json.RawMessage) int {
	block := func(content string) int { return blockTokens + (length(content)+unitsPerToken-1)/unitsPerToken }
	total := block(text)
	for _, image := range images {
		total += block(string(image))
	}
	return total
}

// material is what a checkpoint is compiled from.
type material struct {
	*transcript.Transcript
	source string
	// span is the messages that the checkpoint replaces, if the host sent them.
	span []transcript.Message
	// unusedLog says why the source is not the log.
	unusedLog error
}

// material returns the original messages up to the span's end, so that citations
// agree with recall and nothing decays. Failing that, it returns the span.
func (req *request) material() (material, error) {
	history, err := req.history()
	if req.Input == nil {
		if err != nil {
			return material{}, err
		}
		return material{upToLastTurn(history), fromLog, nil, nil}, nil
	}

	span, spanErr := transcript.Parse(req.Input, "the span")
	if spanErr != nil {
		return material{}, spanErr
	}
	if err == nil && len(span.Messages) > 0 {
		if originals, ok := history.Through(span.Messages[len(span.Messages)-1].ID); ok {
			return material{upToLastTurn(originals), fromLog, span.Messages, nil}, nil
		}
		err = errors.New("the log lacks the span's last message")
	}
	if err != nil && !errors.Is(err, errNoLog) {
		span.Warnings = append(span.Warnings, "the log was not used: "+err.Error())
	}
	return material{span, fromInput, span.Messages, err}, nil
}

// stillShown returns the blocks of the images that the span holds. One that an
// earlier compaction dropped stays out, since the model may now be one without vision.
func (m material) stillShown(images []transcript.Image) []json.RawMessage {
	blocks := []json.RawMessage{}
	for _, image := range images {
		same := func(other transcript.Image) bool { return other.Key == image.Key }
		for _, message := range m.span {
			if i := slices.IndexFunc(message.Images, same); i >= 0 {
				blocks = append(blocks, json.RawMessage(message.Images[i].Block))
				break
			}
		}
	}
	return blocks
}

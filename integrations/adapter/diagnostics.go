package adapter

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/structural-compression/continuum/pipeline"
	"github.com/structural-compression/continuum/pipeline/ledger"
)

// liveState is what only the running Harness knows about a session.
type liveState struct {
	Provider, Model              string
	Hooked                       bool
	ContextTokens, ContextWindow int
	// Policy is that of the session's engine for its model, or nil without an engine.
	Policy *struct {
		Auto                        bool
		ThresholdRatio, RetainRatio float64
		RetainTokens                *int
	}
}

// account returns the ledger of the session, which is empty until its log is written.
func (req *request) account() (ledger.Ledger, error) {
	t, err := req.history()
	if errors.Is(err, errNoLog) || errors.Is(err, fs.ErrNotExist) {
		return ledger.Ledger{}, nil
	}
	if err != nil {
		return ledger.Ledger{}, err
	}
	return ledger.Of(t, ""), nil
}

// status writes the text of /context_status.
func (req *request) status(cfg pipeline.Config, version string) (textResult, error) {
	account, err := req.account()
	if err != nil {
		return textResult{}, err
	}
	live, made := req.Live, map[string]int{}
	for _, c := range account.Compactions {
		made[c.Backend]++
	}
	hook := "not installed; the host's summariser is in use"
	if live.Hooked {
		hook = "installed"
	}
	lines := []string{
		fmt.Sprintf("Continuum %s, mode %s", version, cfg.Mode),
		"Hook: " + hook,
		fmt.Sprintf("Model: %s/%s", live.Provider, live.Model),
		"Context: " + live.describeContext(),
		"Trigger: " + live.describeTrigger(),
		fmt.Sprintf("Compactions: %d compiled, %d fallen back, %d by the host, %d failed",
			made[ledger.Continuum], made[ledger.Fallback], made[ledger.Host], made[""]),
	}
	if n := len(account.Compactions); n > 0 {
		last := account.Compactions[n-1]
		lines = append(lines, "Last audit: "+describeOutcome(last), "Last re-read: "+describeUsage(last.Reread))
	}
	extractor := ledger.NewReport(account).Backends[ledger.Continuum].Own
	lines = append(lines, "Extractor usage: "+describeUsage(extractor), "Cache hit rate: "+describeHitRate(account))
	return textResult{strings.Join(lines, "\n")}, nil
}

// inspect writes the text of /context_inspect.
func (req *request) inspect(cfg pipeline.Config) (textResult, error) {
	account, err := req.account()
	if err != nil {
		return textResult{}, err
	}
	var b strings.Builder
	if cfg.Budget > 0 {
		fmt.Fprintf(&b, "Budget: %d tokens\n", cfg.Budget)
	} else {
		fmt.Fprintf(&b, "Budgets: %d tokens of index, %d verbatim\n", cfg.CheckpointMaxTokens, cfg.VerbatimTokens)
	}
	if len(account.Compactions) == 0 {
		b.WriteString("No compactions yet.")
	}
	for i, c := range slices.Backward(account.Compactions) {
		if len(account.Compactions)-i > cfg.MaxRecordedCompactions {
			fmt.Fprintf(&b, "\n%d earlier; `continuum report` lists all.", i+1)
			break
		}
		fmt.Fprintf(&b, "\nCompaction %d: %s\n", i+1, describeOutcome(c))
		if !c.Failed {
			writeDetails(&b, c)
		}
	}
	return textResult{strings.TrimSpace(b.String())}, nil
}

func writeDetails(b *strings.Builder, c ledger.Compaction) {
	fmt.Fprintf(b, "  Range: events %d-%d, %d tokens\n", c.FirstSeq, c.LastSeq, c.ReplacedTokens)
	fmt.Fprintf(b, "  Own call: %s\n  Re-read: %s\n", describeUsage(c.Own), describeUsage(c.Reread))
	fmt.Fprintf(b, "  Publication cost: %.0f uncached tokens' worth\n", c.Cost)
	if r := recordOf(c); r.Backend != "" {
		fmt.Fprintf(b, "  Checkpoint: %d tokens, compiled from the %s\n", r.PublishedTokens, r.Source)
		fmt.Fprintf(b, "  Certificate: %s\n", describeCertificate(r.Audit.Certificate))
	}
}

// describeCertificate lists the checks that hold and the figures, by their JSON keys.
func describeCertificate(c pipeline.Certificate) string {
	encoded, _ := json.Marshal(c) // it was read from JSON
	var fields map[string]any
	_ = json.Unmarshal(encoded, &fields)
	var parts []string
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if figure, ok := fields[key].(float64); ok {
			parts = append(parts, fmt.Sprintf("%s %.3g", key, figure))
		} else if holds, _ := fields[key].(bool); holds {
			parts = append(parts, key)
		}
	}
	return strings.Join(parts, ", ")
}

// logged is the last block that the plugin logs beside a summary.
type logged struct {
	record
	Fallback string `json:"continuumFallback"`
}

// recordOf returns what the plugin logged about a compaction, which for those of
// other back-ends is nothing.
func recordOf(c ledger.Compaction) logged {
	var l logged
	if len(c.Output) == 0 || json.Unmarshal([]byte(c.Output[len(c.Output)-1]), &l) != nil {
		return logged{}
	}
	return l
}

func describeOutcome(c ledger.Compaction) string {
	switch r := recordOf(c); {
	case c.Failed:
		return "failed: " + cmp.Or(c.Error, "it did not end")
	case r.Fallback != "":
		return "fell back on the host's summariser: " + r.Fallback
	case r.Backend != "":
		return r.describeAudit()
	}
	return "made by another summariser"
}

// describeAudit says in one line how a checkpoint was made. The pipeline publishes
// none that fails a check.
func (r *record) describeAudit() string {
	a := &r.Audit
	parts := []string{fmt.Sprintf("%s, certified, kept %d of %d items, %d images", a.Mode, a.Kept, a.Candidates, a.Images)}
	if a.Extraction != nil {
		parts = append(parts, fmt.Sprintf("%d of the model's %d quotes verified", a.Extraction.Verified, a.Extraction.Claims))
	}
	return strings.Join(slices.Concat(parts, describeSteps(a.StepsDown), a.Warnings), "; ")
}

func describeSteps(steps []pipeline.StepDown) (lines []string) {
	for _, step := range steps {
		lines = append(lines, fmt.Sprintf("fell back on %s: %s", step.To, step.Reason))
	}
	return lines
}

func describeUsage(u ledger.Usage) string {
	if u.Calls == 0 {
		return "none"
	}
	return fmt.Sprintf("%d uncached and %d cached tokens in, %d out", u.Uncached, u.Cached, u.Output)
}

func describeHitRate(account ledger.Ledger) string {
	if account.Steady.Calls == 0 {
		return "too few requests"
	}
	return fmt.Sprintf("%.1f%% in the steady state, %.1f%% overall", 100*account.Steady.HitRate, 100*account.Total.HitRate)
}

func (s liveState) describeContext() string {
	if s.ContextWindow == 0 {
		return fmt.Sprintf("%d tokens", s.ContextTokens)
	}
	return fmt.Sprintf("%d of %d tokens", s.ContextTokens, s.ContextWindow)
}

func (s liveState) describeTrigger() string {
	switch {
	case s.Policy == nil:
		return "none; the session has no compaction engine"
	case !s.Policy.Auto:
		return "/compact only"
	case s.ContextWindow == 0:
		return "overflow only; the model's window is unknown"
	}
	window := float64(s.ContextWindow)
	trigger, retained := int(s.Policy.ThresholdRatio*window), int(s.Policy.RetainRatio*window)
	if s.Policy.RetainTokens != nil {
		retained = *s.Policy.RetainTokens
	}
	return fmt.Sprintf("%d tokens, %d to go; the newest %d stay", trigger, max(0, trigger-s.ContextTokens), retained)
}

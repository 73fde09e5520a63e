package report

import (
	"bytes"
	_ "embed" // for the page's template
	"encoding/base64"
	"fmt"
	"html/template"

	"github.com/structural-compression/continuum/experiments"
	"github.com/structural-compression/continuum/internal/secrets"
	"github.com/structural-compression/continuum/plots"
)

//go:embed page.html
var pageTemplate string

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// Scope says in one sentence how much was measured.
func (r *Report) Scope() string {
	return fmt.Sprintf("%s, each on %s of %s.", count(len(r.result.Select(experiments.Candidate)), "setting"),
		count(r.result.Cuts(), "cut"), count(len(r.result.Transcripts), "transcript"))
}

func (r *Report) page() ([]byte, error) {
	page, err := template.New(PageFile).Funcs(template.FuncMap{"redact": secrets.Redact, "embed": dataURL}).Parse(pageTemplate)
	if err != nil {
		return nil, err
	}
	tables := r.Tables()
	var out bytes.Buffer
	err = page.Execute(&out, map[string]any{
		"Scope": r.Scope(), "ConfigFile": ConfigFile, "Skipped": r.result.Skipped, "Failure": r.result.FirstFailure,
		"Recommendation": tables[0], "Figures": r.Figures,
		"Tables": append(tables[1:], r.transcriptTable(), r.settingsTable()),
	})
	return out.Bytes(), err
}

// dataURL returns a figure as the source of an image, where no script can run.
func dataURL(figure plots.Figure) (template.URL, error) {
	svg, err := plots.SVG(figure)
	return template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(svg)), err
}

package report

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"slices"
	"strconv"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/structural-compression/continuum/experiments/stats"
)

// A Run is a sweep as [Report.Write] saved it.
type Run struct {
	measures []string // the columns that were observed
	settings []savedSetting
	means    map[string]map[string]float64 // by setting and measure

	order []cutKey
	cuts  map[cutKey]map[string]map[string]stats.Tally // by cut, setting and measure; nil without cuts.csv
}

type savedSetting struct {
	name   string
	inGrid bool
}

type cutKey struct{ transcript, cut string }

// Open reads the results in a folder. Only cuts.csv may be missing.
func Open(folder fs.FS) (*Run, error) {
	r := &Run{means: map[string]map[string]float64{}}
	for _, name := range []string{resultsFile, baselinesFile} {
		if err := eachRecord(folder, name, func(rec record) error { return r.addMeans(rec, name == resultsFile) }); err != nil {
			return nil, err
		}
	}
	// The recommended setting comes first, and the grid last.
	rank := func(s savedSetting) int { return slices.Index([]bool{s.name == recommended, !s.inGrid, true}, true) }
	slices.SortStableFunc(r.settings, func(a, b savedSetting) int { return rank(a) - rank(b) })
	if err := eachRecord(folder, cutsFile, r.addCut); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return r, nil
}

const recommended = "recommended"

// A record is a row of a table, with the headings.
type record struct{ headings, cells []string }

func (r record) get(heading string) string {
	if c := slices.Index(r.headings, heading); c >= 0 {
		return r.cells[c]
	}
	return ""
}

// number returns NaN for an empty cell.
func (r record) number(heading string) (float64, error) {
	if r.get(heading) == "" {
		return math.NaN(), nil
	}
	x, err := strconv.ParseFloat(r.get(heading), 64)
	if err != nil || math.IsInf(x, 0) {
		return 0, fmt.Errorf("%s is %.40q, not a number", heading, r.get(heading))
	}
	return x, nil
}

// settings returns the names under which the record's setting is compared.
func (r record) settings(inGrid bool) (names []savedSetting) {
	if isRecommended, _ := strconv.ParseBool(r.get(recommended)); isRecommended {
		names = append(names, savedSetting{name: recommended})
	}
	switch method := r.get("method"); {
	case inGrid:
		name := fmt.Sprintf("%s, %s, termWeight %s, budget %s, selectionThreshold %s, minKeep %s",
			r.get("structure"), r.get("selector"), r.get("termWeight"), r.get("budget"), r.get("selectionThreshold"), r.get("minKeep"))
		names = append(names, savedSetting{name, true})
	case method == "default":
		names = append(names, savedSetting{name: method})
	case method == "continuum":
		names = append(names, savedSetting{name: "budget " + r.get("budget")})
	}
	return names
}

func eachRecord(folder fs.FS, name string, use func(record) error) error {
	file, err := folder.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	rows, err := csv.NewReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop))).ReadAll()
	if err == nil && (len(rows) == 0 || !slices.Contains(rows[0], "method")) {
		err = errors.New("this is not a table from a sweep of conversations")
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	for i, cells := range rows[1:] {
		if err := use(record{rows[0], cells}); err != nil {
			return fmt.Errorf("%s: row %d: %w", name, i+2, err)
		}
	}
	return nil
}

// addMeans reads each measure, which is a column that has an interval beside it.
func (r *Run) addMeans(rec record, inGrid bool) error {
	means := map[string]float64{}
	for _, heading := range rec.headings {
		if heading == "kept" || !slices.Contains(rec.headings, heading+"Low") {
			continue
		}
		mean, err := rec.number(heading)
		if err != nil {
			return err
		}
		means[heading] = mean
		if !math.IsNaN(mean) && !slices.Contains(r.measures, heading) {
			r.measures = append(r.measures, heading)
		}
	}
	for _, setting := range rec.settings(inGrid) {
		r.settings = append(r.settings, setting)
		r.means[setting.name] = means
	}
	return nil
}

func (r *Run) addCut(rec record) error {
	tallies := map[string]stats.Tally{}
	for _, measure := range r.measures {
		mean, err := rec.number(measure)
		weight := 1.0
		if err == nil && measure == "probeRetention" { // probes are pooled
			weight, err = rec.number("probes")
		}
		if err != nil {
			return err
		}
		if !math.IsNaN(mean * weight) {
			tallies[measure] = stats.Tally{Sum: mean * weight, N: weight}
		}
	}
	if r.cuts == nil {
		r.cuts = map[cutKey]map[string]map[string]stats.Tally{}
	}
	cut := cutKey{rec.get("transcript"), rec.get("cut")}
	if r.cuts[cut] == nil {
		r.cuts[cut] = map[string]map[string]stats.Tally{}
		r.order = append(r.order, cut)
	}
	for _, setting := range rec.settings(rec.get("role") == "grid") {
		r.cuts[cut][setting.name] = tallies
	}
	return nil
}

package fitting

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/structural-compression/continuum/atoms"
)

// WriteReport writes what the fit gains, and every coefficient, as plain text.
func (r *Result) WriteReport(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "Fitted to %d probes at %d cuts of %d projects.\n\n", r.Probes, r.Cuts, r.Projects)
	r.writeGains(table)
	writeLoads(table, r.Weights.Loads)
	fmt.Fprintln(table, "\nNAMES\tCOEFFICIENT")
	for _, name := range atoms.NameFeatures() {
		fmt.Fprintf(table, "%s\t%+.3f\n", name, r.Weights.Names[name])
	}
	fmt.Fprintln(table, "\nSPRINGS\tSTIFFNESS")
	for _, family := range slices.Sorted(maps.Keys(r.Weights.Springs)) {
		fmt.Fprintf(table, "%s\t%.3f\n", family, r.Weights.Springs[family])
	}
	return table.Flush()
}

func (r *Result) writeGains(w io.Writer) {
	if len(r.Rows) == 0 {
		fmt.Fprint(w, "Nothing was held out, so the gain is not known.\n\n")
		return
	}
	fmt.Fprintf(w, "On projects that were held out, in %d folds, with 95%% intervals:\n\n", r.Folds)
	fmt.Fprintln(w, "BUDGET\tPROBES\tIDENTIFIERS\tPROBES OVER THE WEIGHTS IN USE\tOVER LOADS ALONE")
	for _, row := range r.Rows {
		fmt.Fprintf(w, "%d\t%s\t%s\t%s\t%s\n", row.Budget, row.Probes.Text("%.3f"), row.Identifiers.Text("%.3f"),
			row.OverBase.Text("%+.3f"), row.OverLoads.Text("%+.3f"))
	}
	fmt.Fprintf(w, "all\t\t\t\t%s\n\n", r.SolveGain.Text("%+.3f"))
}

// writeLoads writes a row for each kind and feature, with a column for what each group adds.
func writeLoads(w io.Writer, loads map[string]float64) {
	var rows, groups []string
	for _, name := range atoms.LoadNames() {
		if group, _, isGrouped := strings.Cut(name, "."); !isGrouped {
			rows = append(rows, name)
		} else if !slices.Contains(groups, group) {
			groups = append(groups, group)
		}
	}
	fmt.Fprintf(w, "LOG LOAD\tCOEFFICIENT\t+ %s\n", strings.ToUpper(strings.Join(groups, "\t+ ")))
	for _, name := range rows {
		fmt.Fprintf(w, "%s\t%+.3f", name, loads[name])
		for _, group := range groups {
			fmt.Fprint(w, "\t")
			if x, has := loads[group+"."+name]; has {
				fmt.Fprintf(w, "%+.3f", x)
			}
		}
		fmt.Fprintln(w)
	}
}

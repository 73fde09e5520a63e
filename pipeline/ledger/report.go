package ledger

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
)

// Report is the accounts of several sessions and their sums.
type Report struct {
	Sessions []Ledger `json:"sessions"`
	Total    Usage    `json:"total"`
	Steady   Usage    `json:"steady"`
	// Backends sums the compactions that succeeded, by who made them.
	Backends map[string]BackendSum `json:"backends"`
	Pruning  PruningSum            `json:"pruning"`
}

// BackendSum sums the compactions of one back-end.
type BackendSum struct {
	Compactions int   `json:"compactions"`
	Own         Usage `json:"own"`
	Reread      Usage `json:"reread"`
}

// PruningSum sums runs of pruning.
type PruningSum struct {
	Runs        int   `json:"runs"`
	FreedTokens int   `json:"freedTokens"`
	Reread      Usage `json:"reread"`
}

// NewReport sums the accounts of sessions.
func NewReport(sessions ...Ledger) Report {
	r := Report{Sessions: sessions, Backends: map[string]BackendSum{}}
	for _, l := range sessions {
		r.Total, r.Steady = r.Total.Plus(l.Total), r.Steady.Plus(l.Steady)
		for _, c := range l.Compactions {
			if sum := r.Backends[c.Backend]; !c.Failed {
				r.Backends[c.Backend] = BackendSum{sum.Compactions + 1, sum.Own.Plus(c.Own), sum.Reread.Plus(c.Reread)}
			}
		}
		for _, run := range l.PruneRuns {
			r.Pruning = PruningSum{r.Pruning.Runs + 1, r.Pruning.FreedTokens + run.FreedTokens, r.Pruning.Reread.Plus(run.Reread)}
		}
	}
	return r
}

// WriteTable writes the report as tables, leaving out the empty ones. A dash
// stands for what the logs do not record.
func (r Report) WriteTable(w io.Writer) error {
	var text strings.Builder
	for _, rows := range [][]string{r.sessionRows(), r.compactionRows(), r.backendRows(), r.pruningRows()} {
		if len(rows) == 1 {
			continue
		}
		table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, strings.Join(rows, "\n"))
		if err := table.Flush(); err != nil {
			return err
		}
		text.WriteByte('\n')
	}
	_, err := io.WriteString(w, text.String()+"Cost is in input tokens: uncached + 0.1 × cached.\n")
	return err
}

func (r Report) sessionRows() []string {
	row := func(l Ledger) string {
		total := l.Total
		return strings.TrimSuffix(fmt.Sprintf("%s\t%s\t%d\t%d\t%d\t%d\t%s\t%s\t%s\t%s", l.Session, l.Format,
			total.Calls, total.Uncached, total.Cached, total.Output, total.cost(), total.hitRate(), l.Steady.hitRate(), l.File), "\t")
	}
	rows := []string{"SESSION\tFORMAT\tCALLS\tUNCACHED\tCACHED\tOUTPUT\tCOST\tHIT RATE\tSTEADY HIT RATE"}
	if len(r.Sessions) > 0 && r.Sessions[0].File != "" {
		rows[0] += "\tFILE"
	}
	for _, l := range r.Sessions {
		rows = append(rows, row(l))
	}
	if len(r.Sessions) > 1 {
		rows = append(rows, row(Ledger{Session: "all", Total: r.Total, Steady: r.Steady}))
	}
	return rows
}

func (r Report) compactionRows() []string {
	rows := []string{"COMPACTION\tBACK-END\tREPLACED\tOWN COST\tRE-READ UNCACHED\tRE-READ COST\tCOST"}
	for _, l := range r.Sessions {
		for _, c := range l.Compactions {
			rows = append(rows, fmt.Sprintf("%s@%d\t%s\t%s\t%s\t%s\t%s\t%s", l.Session, c.At,
				strings.TrimSpace(cmp.Or(c.Backend, "(failed)")+" "+c.Mode), cell(c.ReplacedTokens > 0, "%d", c.ReplacedTokens),
				c.Own.cost(), c.Reread.uncached(), c.Reread.cost(), c.Own.Plus(c.Reread).cost()))
		}
	}
	return rows
}

func (r Report) backendRows() []string {
	rows := []string{"BACK-END\tCOMPACTIONS\tOWN COST\tRE-READ COST\tMEAN COST"}
	for _, name := range []string{Continuum, Fallback, Host} {
		if sum, ok := r.Backends[name]; ok {
			both := sum.Own.Plus(sum.Reread)
			rows = append(rows, fmt.Sprintf("%s\t%d\t%s\t%s\t%s", name, sum.Compactions, sum.Own.cost(), sum.Reread.cost(),
				cell(both.Calls > 0, "%.0f", both.Cost/float64(sum.Compactions))))
		}
	}
	return rows
}

func (r Report) pruningRows() []string {
	rows := []string{"PRUNING\tRESULTS\tFREED\tRE-READ UNCACHED"}
	results := 0
	for _, l := range r.Sessions {
		for _, run := range l.PruneRuns {
			results += run.Results
			rows = append(rows, fmt.Sprintf("%s@%d\t%d\t%d\t%s", l.Session, run.At, run.Results, run.FreedTokens, run.Reread.uncached()))
		}
	}
	if r.Pruning.Runs > 1 {
		rows = append(rows, fmt.Sprintf("all\t%d\t%d\t%s", results, r.Pruning.FreedTokens, r.Pruning.Reread.uncached()))
	}
	return rows
}

func (u Usage) cost() string     { return cell(u.Calls > 0, "%.0f", u.Cost) }
func (u Usage) uncached() string { return cell(u.Calls > 0, "%d", u.Uncached) }
func (u Usage) hitRate() string  { return cell(u.Calls > 0, "%.1f%%", 100*u.HitRate) }

func cell(recorded bool, format string, figure any) string {
	if !recorded {
		return "-"
	}
	return fmt.Sprintf(format, figure)
}

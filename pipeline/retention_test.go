package pipeline_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/experiments/retention"
	"github.com/structural-compression/continuum/internal/fixture"
	"github.com/structural-compression/continuum/internal/shareddata"
	"github.com/structural-compression/continuum/pipeline"
)

// A coiner makes words that no other text has.
type coiner struct{ *rand.Rand }

func newCoiner(seed uint64) coiner { return coiner{rand.New(rand.NewPCG(seed, 0))} }

func (c coiner) word() string {
	var b strings.Builder
	for range 3 {
		b.WriteString([]string{"ba", "co", "di", "fu", "ga", "ho", "ki", "lu", "ma", "no", "pi", "ro", "sa", "tu", "vi", "zo"}[c.IntN(16)])
	}
	return b.String()
}

// fill puts a new word in the place of each "_", and a number in that of each "#".
func (c coiner) fill(template string) string {
	for strings.Contains(template, "_") || strings.Contains(template, "#") {
		template = strings.Replace(template, "_", c.word(), 1)
		template = strings.Replace(template, "#", fmt.Sprint(100+c.IntN(900)), 1)
	}
	return template
}

// planted returns a conversation of finished turns, and the findings in their replies.
// No finding is a support or opens its reply, so only its rank can keep it. Chatter and the
// lines of tools outnumber the findings ten to one.
func planted(seed uint64) (c *fixture.Conversation, findings []string) {
	c, coin := fixture.New(), newCoiner(seed)
	for range 2 {
		c.User(coin.fill("Find out why the _ service is slow."))
		for range 12 {
			c.Assistant(coin.fill("There is a _ folder beside the _ one to go through."))
			c.Run(coin.fill("./survey _"), coin.fill(strings.Repeat("visiting _ under _\n", 4)))
		}
		reply := coin.fill("The _ service is back to its usual speed, after a few changes to its settings.\n")
		for _, template := range slices.Repeat([]string{
			"The _ stalled because its _ pool was capped at # connections.",
			"We chose _ instead of _, which cut the wait to # ms.",
			"The _ migration is not done: # rows of _ remain.",
		}, 2) {
			findings = append(findings, coin.fill(template))
			reply += "\n- " + findings[len(findings)-1]
		}
		c.Assistant(reply)
	}
	// The replies shortly before a fresh request have room of their own, so the findings lie further back.
	c.User("Is the dashboard up again?")
	for range 20 {
		c.Run("curl -s localhost/health", "starting")
	}
	c.Assistant("It is up.")
	return c.User(strings.Repeat("Write up what has been learned about these services for the team. ", 3)), findings
}

func countIn(checkpointText string, parts []string) int {
	count := 0
	for _, part := range parts {
		if strings.Contains(checkpointText, part) {
			count++
		}
	}
	return count
}

func TestPlantedFindingsAreKeptAndABrokenRankerLosesThem(t *testing.T) {
	t.Parallel()
	const floor, budget = 0.75, 1100
	fitted, reversed := atoms.DefaultWeights(), atoms.DefaultWeights()
	for name := range reversed.Loads {
		if name != "base" {
			reversed.Loads[name] *= -1
		}
	}
	reversed.Loads["base"] = -10 // or most loads would be at their limit of 1
	flat := atoms.Weights{Loads: map[string]float64{"base": -3}, Springs: fitted.Springs}
	for name, weights := range map[string]*atoms.Weights{"fitted": &fitted, "reversed": &reversed, "flat": &flat} {
		kept, of := 0, 0
		for seed := range uint64(3) {
			c, findings := planted(seed)
			cfg := withBudget(budget)
			cfg.Weights = weights
			kept, of = kept+countIn(compact(t, &c.Transcript, cfg).Text, findings), of+len(findings)
		}
		t.Logf("%s weights keep %d of %d", name, kept, of)
		if passes := float64(kept) >= floor*float64(of); passes != (name == "fitted") {
			t.Errorf("%s weights keep %d of %d findings, and the floor is %v", name, kept, of, floor)
		}
	}
}

// The floors lie well below what is measured. They are there to catch a collapse.
func TestRetentionOnLabelledLogsHasAFloor(t *testing.T) {
	t.Parallel()
	const probeFloor, identifierFloor = 0.7, 0.35
	sources, err := retention.Open(os.DirFS(shareddata.Path(t, "retention")), retention.DefaultCuts)
	if err != nil {
		t.Fatal(err)
	}
	var probes, identifiers retention.Count
	for i := 0; i < len(sources); i += 4 {
		cases, err := sources[i].Cases()
		if err != nil {
			t.Fatal(err)
		}
		for _, c := range cases {
			if len(c.Probes) == 0 {
				continue
			}
			result, err := pipeline.Compact(t.Context(), c.Past, withBudget(3000))
			if err != nil {
				t.Fatal(err)
			}
			score := retention.NewScorer(c).Score(result.Text)
			probes.Kept, probes.Of = probes.Kept+score.Probes.Kept, probes.Of+score.Probes.Of
			identifiers.Kept, identifiers.Of = identifiers.Kept+score.Identifiers.Kept, identifiers.Of+score.Identifiers.Of
		}
	}
	t.Logf("probes %v, identifiers %v", probes, identifiers)
	if probes.Of == 0 || float64(probes.Kept) < probeFloor*float64(probes.Of) || float64(identifiers.Kept) < identifierFloor*float64(identifiers.Of) {
		t.Errorf("kept %+v probes and %+v identifiers", probes, identifiers)
	}
}

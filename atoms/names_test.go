package atoms_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/internal/fixture"
	"github.com/structural-compression/continuum/transcript"
)

func TestNamesAreTheProjectsOwnIdentifiersAndPaths(t *testing.T) {
	got := offerOf(t, fixture.New().User("Speed up loadCatalog in shop/catalog/load.go.").
		Run("./profile", "time is spent in row_decoder, under strings.TrimSpace(line)").
		Edit("shop/catalog/load.go", "x", "func decodeRows() {}").
		Say(transcript.Injected, "The host mentions hostOnlyName.").
		Assistant("Now loadCatalog is twice as fast."))
	var names []string
	for _, name := range got.Names() {
		names = append(names, name.Text)
		if !strings.Contains(got.Passages[name.Passage].Text, name.Text) {
			t.Errorf("%s cites a passage that does not have it", name.Text)
		}
	}
	slices.Sort(names)
	if want := []string{"catalog/load.go", "decodeRows", "loadCatalog", "row_decoder"}; !slices.Equal(names, want) {
		t.Errorf("got %q, want %q", names, want)
	}
}

func TestANameThatTheAssistantUsesOutweighsOneItOnlySaw(t *testing.T) {
	got := offerOf(t, fixture.New().User("Speed it up.").Run("./profile", "seenOnly and usedAgain are slow").Assistant("I will rewrite usedAgain."))
	weights, load := atoms.DefaultWeights(), map[string]float64{}
	for i, x := range weights.NameLoads(got.Names()) {
		load[got.Names()[i].Text] = x
	}
	if load["seenOnly"] <= 0 || load["usedAgain"] <= load["seenOnly"] || load["usedAgain"] > 1 {
		t.Errorf("the loads are %v", load)
	}
}

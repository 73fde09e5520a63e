package atoms_test

import (
	"testing"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/internal/fixture"
)

func TestAnExplainedEditAndAStubAreSureOfRoom(t *testing.T) {
	c := fixture.New().User("Split the importer up.").
		Call("Write", "file_path", "importer/csv.go", "content", "// The CSV reader moves here next.\n").Result("File created successfully at: importer/csv.go").
		Call("Write", "file_path", "importer/doc.go", "content", "// Package importer loads rows.\npackage importer\n").Result("File created successfully at: importer/doc.go").
		Assistant("The rows get lost because the helper swallows the error.").
		Edit("importer/load.go", "_ = flush(rows)", "return errors.Join(err, flush(rows))").Work(8)
	got := offerOf(t, c)
	got.has("moves here next").pinned(atoms.PinIfRoom).brings("importer/csv.go")
	got.has("errors.Join").pinned(atoms.PinIfRoom)
	got.has("loads rows").unpinned()
	offerOf(t, c.Assistant("All of it is done.").User("Thanks, now the docs.").Work(8)).omits("moves here next")
}

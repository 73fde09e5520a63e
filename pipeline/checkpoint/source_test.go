package checkpoint

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/fixture"
	"github.com/structural-compression/continuum/transcript"
)

func TestWhereASummaryStandsDecidesWhatItIs(t *testing.T) {
	text, last := whole(shop().Messages).String(), len(shop().Messages)
	edited := strings.Replace(text, "Not pushed", "Pushed", 1)
	for _, tc := range []struct {
		name                string
		c                   *fixture.Conversation
		compacted, warnings int
		hasNews             bool
	}{
		{"alone", fixture.New().Say(transcript.Summary, text).Say(transcript.Injected, "Context."), last, 0, false},
		{"before a request", fixture.New().Say(transcript.Summary, text).User("Go on."), last, 0, true},
		{"after its originals", shop().Say(transcript.Summary, text), last, 0, false},
		{"edited", fixture.New().Say(transcript.Summary, edited), 0, 1, true},
		{"printed", fixture.New().Call("Bash", "command", "cat old.md").Say(transcript.Summary, text), 0, 0, true},
		{"a host's", shop().Say(transcript.Summary, "It went well."), 0, 0, true},
	} {
		s := NewSource(tc.c.Messages)
		if s.Compacted != tc.compacted || len(s.Warnings) != tc.warnings || s.HasNews() != tc.hasNews {
			t.Errorf("%s: compacted %d, warnings %q, news %v", tc.name, s.Compacted, s.Warnings, s.HasNews())
		}
	}
}

func TestARequestBeforeACheckpointIsKeptOnce(t *testing.T) {
	c := shop()
	for _, request := range []string{c.Messages[0].Text, "Something that it lacks."} {
		s := NewSource(fixture.New().User(request).Say(transcript.Summary, whole(c.Messages).String()).Messages).State(nil)
		others := slices.DeleteFunc(slices.Clone(s.Passages), func(p state.Passage) bool { return p.Text == request })
		if n := len(s.Passages) - len(others); n != 1 {
			t.Errorf("%q is there %d times", request, n)
		}
	}
}

// step appends one random event of a working day.
func step(c *fixture.Conversation, r *rand.Rand, todos *int) {
	n, file := len(c.Messages), fmt.Sprintf("/srv/shop/cart/part%d.go", r.IntN(4))
	commit := func() *fixture.Conversation {
		return c.Run("cd /srv/shop && git add -A && git commit -m step", fmt.Sprintf("[main %07x] step\n 1 file changed", 0xa00000+n))
	}
	events := []func(){
		func() { c.Assistant("That part is finished.").User(fmt.Sprintf("Take on part %d of the cart.", n)) },
		func() { c.Edit(file, "a", fmt.Sprint("b", n)) },
		func() { c.Edit(file, "a", fmt.Sprint("c", n)) },
		func() { c.Run("rm "+file, "Exit code 0") },
		func() { c.Run("go test ./...", "ok  \tshop/cart\t0.1s") },
		func() { c.Run("go test ./...", "Exit code 1\n--- FAIL: TestTotal") },
		func() { c.Run("go vet ./...", "Exit code 0") },
		func() { c.Run("go test -run Total ./cart", "ok  \tshop/cart\t0.1s") },
		func() { c.Run("cd /srv/shop && make check", "Exit code 0\n$ go vet ./...") },
		func() {
			c.Call("Edit", "file_path", file, "old_string", "a", "new_string", "b").Result("Error: no match")
		},
		func() { c.Call("Read", "file_path", file).Result("package cart") },
		func() {
			c.Call("Write", "file_path", file, "content", "x").Result("File created successfully at: " + file)
		},
		func() { c.Run(fmt.Sprintf("mv %s /srv/shop/cart/moved%d.go", file, n), "") },
		func() { c.Run(`python3 -c "open('`+file+`', 'w').write('x')"`, "") },
		func() { c.Call("Task", "description", "Fix the totals").Result("Done.") },
		func() { c.Run("git commit -qam quiet", "") },
		func() { c.Run("git status --short", " M cart/part1.go") },
		func() { c.Run("cd /srv/shop && git status --short", " M go.sum\n M cart/part2.go\n?? cart/part3.go") },
		func() { c.Run("git rm "+file, "Exit code 0") },
		func() { c.Run("git push", "To example.com:shop.git\n   1111111..2222222  main -> main") },
		func() { c.Run("git commit -am all", fmt.Sprintf("[main %07x] all\n 9 files changed", 0xa00000+n)) },
		func() { commit() },
		func() { commit().Run("git push", "To example.com:shop.git\n   1111111..2222222  main -> main") },
		func() { c.Run("cd /srv/shop/"+[]string{"", "cart"}[r.IntN(2)], "") },
		func() {
			c.Run(fmt.Sprint("serve --port ", n), fmt.Sprint("Command running in background with ID: b", n))
		},
		func() { c.Call("send_email", "to", fmt.Sprint("buyer", n)).Result(`{"status":"sent"}`) },
		func() {
			*todos++
			c.Call("TaskCreate", "subject", fmt.Sprint("Chore ", n)).Result(fmt.Sprintf("Task #%d created", *todos))
		},
		func() {
			if *todos > 0 {
				c.Call("TaskUpdate", "taskId", fmt.Sprint(1+r.IntN(*todos)), "status", "completed").Result("ok")
			}
		},
		func() {
			for _, m := range slices.Backward(c.Messages) {
				if _, job, runs := strings.Cut(m.Text, "with ID: "); runs {
					c.Call("BashOutput", "bash_id", job).Result("Exit code 1\ncrashed")
					return
				}
			}
		},
	}
	events[r.IntN(len(events))]()
}

// factsOf lists the files, commits, to-dos, place, checks, jobs and actions of a state, and its request's progress.
func factsOf(s *state.State) []string {
	passages := slices.Concat(s.Files, s.Commits, s.Place, []int{s.Turns[s.LatestRequest()].Request})
	for _, todo := range s.Todos {
		passages = append(passages, todo.Title)
	}
	for _, check := range s.Checks {
		passages = append(passages, s.Steps[check.Step].Call)
	}
	for i, step := range s.Steps {
		if step.Lasting || s.Facts(i).Outcome == state.Background {
			passages = append(passages, step.Call)
		}
	}
	var facts []string
	for _, passage := range passages {
		e := Entry{Item: s.Passages[passage].Item}
		facts = append(facts, e.head()+" "+e.Text)
	}
	slices.Sort(facts)
	return append(facts, fmt.Sprint(s.Totals()))
}

func TestCarriedStateEqualsStateCompiledDirectly(t *testing.T) {
	for seed := range uint64(400) {
		r := rand.New(rand.NewPCG(seed, 3))
		c := fixture.New().Add(transcript.Message{
			Kind: transcript.Request, Text: "Mend the cart.", Place: &transcript.Place{Dir: "/srv/shop", Branch: "main"},
		})
		carried, todos := slices.Clone(c.Messages), 0
		for generation := range 3 {
			from := len(c.Messages)
			for range 1 + r.IntN(10) {
				step(c, r, &todos)
			}
			next := fixture.New()
			for _, m := range slices.Concat(carried, c.Messages[from:]) {
				next.Add(m)
			}
			got, want := factsOf(NewSource(next.Messages).State(nil)), factsOf(NewSource(c.Messages).State(nil))
			if !slices.Equal(got, want) {
				t.Fatalf("seed %d, generation %d:\n%s\nwant\n%s\nfrom\n%s",
					seed, generation, strings.Join(got, "\n"), strings.Join(want, "\n"), whole(c.Messages))
			}
			carried = fixture.New().Say(transcript.Summary, whole(next.Messages).String()).Messages
		}
	}
}

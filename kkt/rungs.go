package kkt

import (
	"context"
	"math"
	"sync"

	"github.com/structural-compression/continuum/kkt/internal/dissect"
	"github.com/structural-compression/continuum/kkt/internal/krylov"
	"github.com/structural-compression/continuum/kkt/internal/ldl"
	"github.com/structural-compression/continuum/kkt/internal/sym"
)

// A rung is an iterative method with a forecast of its cost, in rough nanoseconds. The
// forecasts were measured on one machine; only their ratios matter.
type rung struct {
	build        func(context.Context) (krylov.Method, error)
	built        lazy[krylov.Method]
	setUp, solve float64
	// patience is the share of this rung's cost that a lower one may spend before giving up.
	patience float64
}

func (r *rung) method(ctx context.Context) (krylov.Method, error) { return r.built.get(ctx, r.build) }

// Patience is short on a spring network, where the next method is cheap and slowness lasts.
const (
	meshPatience = 1.0 / 20
	longPatience = 1.0 / 6
)

// A moderate over-relaxation spares a quarter of the steps on a mesh, and costs few on other graphs.
const (
	springRelaxation = 1.4
	solidRelaxation  = 1.25
)

// newLadder lists the methods that suit a, whose diagonal is positive. The top may be nil.
func newLadder(ctx context.Context, a *sym.Matrix, t traits, settings CG, top *directRung) *ladder {
	leave := during(ctx, analysing)
	l := &ladder{a: a, settings: settings.withDefaults(a), top: top, definite: t.grounded(a), patience: longPatience, solves: 1}
	l.floating = !l.definite && t.floating(a)
	springs := l.definite && attractive(a)
	leave()
	if springs {
		l.patience = meshPatience
	}
	switch {
	case t.rigid():
		l.add(0, 0, 0, func(context.Context) (krylov.Method, error) { return krylov.InLanes(a, 1), nil })
	case springs:
		l.addSweepsAndMultigrid(t)
	default:
		l.add(0, 0, 0, func(context.Context) (krylov.Method, error) { return krylov.Smoother(a, solidRelaxation), nil })
	}
	if springs {
		rows, edges := float64(a.Order()), float64(len(a.Ind))
		l.add(100*rows+400*edges, 200*rows+250*edges, longPatience, func(ctx context.Context) (krylov.Method, error) {
			return krylov.Approximate(ctx, a)
		})
	}
	return l
}

func (l *ladder) add(setUp, solve, patience float64, build func(context.Context) (krylov.Method, error)) {
	l.rungs = append(l.rungs, &rung{build: build, setUp: setUp, solve: solve, patience: patience})
}

// addSweepsAndMultigrid adds the lower rungs for a spring network.
func (l *ladder) addSweepsAndMultigrid(t traits) {
	a := l.a
	sweeps := sync.OnceValue(func() *krylov.Sweeps {
		if t.firm() {
			return krylov.InLanes(a, springRelaxation)
		}
		return krylov.GaussSeidel(a, springRelaxation)
	})
	l.add(0, 0, 0, func(context.Context) (krylov.Method, error) {
		if t.firm() {
			return sweeps(), nil
		}
		return sweeps().WithTranslation(), nil
	})
	rows, edges := float64(a.Order()), float64(len(a.Ind))
	// What is nearly a forest is better eliminated than aggregated.
	if edges <= 1.25*rows {
		const stepsOnUnitShare, mostSteps = 4, 150
		l.least = min(stepsOnUnitShare/math.Sqrt(max(t.share, 0)), mostSteps) * (2*rows + edges)
		return
	}
	roughness := 1 / math.Sqrt(evenness(a))
	l.patience /= min(roughness, 2)
	setUp, solve := 10*rows+25*edges, roughness*(70*rows+65*edges)
	if roughness > 2 && !t.firm() {
		l.least = setUp + solve
	}
	l.add(setUp, solve, l.patience, func(ctx context.Context) (krylov.Method, error) { return sweeps().Multigrid(ctx) })
}

// flopCost is the time of one operation of a large factorization, in rough nanoseconds.
const flopCost = 0.015

// A directRung is the sparse factorization, with ever better and dearer forecasts.
type directRung struct {
	a        *sym.Matrix
	pattern  lazy[sym.Graph]
	first    lazy[float64] // the width of the first separator
	analysed lazy[*ldl.Analysis]
	factored lazy[*sparseFactor]
}

func (r *directRung) graph() sym.Graph {
	g, _ := r.pattern.get(context.Background(), func(context.Context) (sym.Graph, error) { return r.a.Graph(), nil })
	return g
}

func (r *directRung) width(ctx context.Context) (float64, error) {
	return r.first.get(ctx, func(ctx context.Context) (float64, error) {
		defer during(ctx, analysing)()
		return float64(dissect.Width(r.graph())), nil
	})
}

func (r *directRung) analysis(ctx context.Context) (*ldl.Analysis, error) {
	return r.analysed.get(ctx, func(ctx context.Context) (*ldl.Analysis, error) { return analyzeFronts(ctx, r.a, r.graph, nil) })
}

func (r *directRung) factor(ctx context.Context) (*sparseFactor, error) {
	return r.factored.get(ctx, func(ctx context.Context) (*sparseFactor, error) {
		analysis, err := r.analysis(ctx)
		if err != nil {
			return nil, err
		}
		return shape{fronts: analysis}.factor(ctx, r.a)
	})
}

// within reports whether factoring is worth changing to. It pays for each forecast only
// once the one before has passed.
func (r *directRung) within(ctx context.Context, o outlook, patience float64) bool {
	const entry, substitution = 4, 1.3
	rows, edges := float64(r.a.Order()), float64(len(r.a.Ind))
	ordering := 40*rows + 5*edges + 90*min(edges, 40*rows) // long rows soon merge
	cycles, dense := max(edges-rows, 0), rows*rows/2
	numeric := func(flops, fill float64) float64 {
		return 60*rows + 12*edges + flopCost*flops + entry*fill + o.repeats*(30*rows+substitution*fill)
	}
	limit := o.affords(patience)
	if ordering+numeric(0, min(edges+10*cycles, dense)) > limit {
		return false
	}
	// Hubs and long edges make the width far too high, so it may only put off the ordering for
	// a while. That is short if the iteration is hopeless, and the graph is surely quick to order.
	w, _ := r.width(ctx)
	wait := 10 * ordering
	if o.left > 100*ordering && 25*w < rows {
		wait = ordering / 4
	}
	flops, fill := min(8*w*w*w, rows*rows*rows/3), min(edges+min(w, 20)*min(cycles, rows)+8*w*w, dense)
	if ordering+numeric(flops, fill) > limit && o.spent < wait {
		return false
	}
	analysis, err := r.analysis(ctx)
	return err == nil && numeric(analysis.Flops, float64(analysis.Fill)) < min(o.left, (o.spent+ordering)/patience)
}

// lazy builds a value when it is first needed, and keeps it or its error. A build that
// was cancelled is tried again.
type lazy[T any] struct {
	mutex sync.Mutex
	built bool
	value T
	err   error
}

func (l *lazy[T]) get(ctx context.Context, build func(context.Context) (T, error)) (T, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if !l.built {
		defer during(ctx, factoring)()
		l.value, l.err = build(ctx)
		l.built = l.err == nil || ctx.Err() == nil
	}
	return l.value, l.err
}

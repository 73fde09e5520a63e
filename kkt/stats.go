package kkt

import "time"

// Stats describes how a system was solved. A back-end sets what applies to it.
type Stats struct {
	// Solver names the back-end that ran. Auto reports the one that it chose.
	Solver string `json:"solver"`
	// Unknowns and Nonzeros give the size of the matrix that the back-end saw,
	// after the supports were eliminated. The driver sets them.
	Unknowns int `json:"unknowns"`
	Nonzeros int `json:"nonzeros"`
	// Ordering names the elimination order of a sparse factorization.
	Ordering string `json:"ordering,omitempty"`
	// Fill is the number of entries in the factor, diagonal included.
	Fill int `json:"fill,omitempty"`
	// Pairs counts the 2×2 pivots, and Delays the times that a column had to wait for a later front.
	Pairs  int `json:"pairs,omitempty"`
	Delays int `json:"delays,omitempty"`
	// Inertia is zero if the method does not reveal it. [System.Inertia] always does.
	Inertia Inertia `json:"inertia,omitzero"`
	// Preconditioner names that of the iterative method that gave the answer.
	Preconditioner string `json:"preconditioner,omitempty"`
	// Iterations counts the steps of iterative methods, those given up on included.
	Iterations int `json:"iterations,omitempty"`
	// Refinements counts the corrections applied to the first solution.
	Refinements int `json:"refinements,omitempty"`
	// Diagnostics is nil unless it was asked for. It alone differs from run to run.
	Diagnostics *Diagnostics `json:"diagnostics,omitempty"`
}

// Inertia counts the eigenvalues of each sign in the matrix that the back-end saw. The
// solution minimizes the energy if Negative is the number of constraints on several unknowns.
type Inertia struct {
	Positive int `json:"positive"`
	Negative int `json:"negative"`
}

// Diagnostics is what [Problem.Diagnose] and [System.Diagnose] add to Stats.
type Diagnostics struct {
	// History holds the relative residual after each step of a built-in iterative method,
	// in the method's own norm. It starts again with each new method and each refinement.
	History []float64 `json:"history,omitempty"`
	// Errors holds the backward error of the first solution, and after each refinement.
	Errors []float64 `json:"errors,omitempty"`
	// Condition estimates the condition number of the scaled matrix; see [System.Condition].
	Condition float64 `json:"condition"`
	Timings   Timings `json:"timings"`
}

// Timings gives the elapsed time of each phase. In JSON it is in nanoseconds.
type Timings struct {
	// Input is checking the matrices and eliminating the supports.
	Input time.Duration `json:"input"`
	// Analysis is observing the matrix, ordering it and counting its factor.
	Analysis time.Duration `json:"analysis"`
	// Factor is computing the factor or the preconditioner, and testing for singularity.
	Factor time.Duration `json:"factor"`
	// Solve is substituting or iterating.
	Solve time.Duration `json:"solve"`
	// Check is measuring the backward error and recovering the multipliers.
	Check time.Duration `json:"check"`
}

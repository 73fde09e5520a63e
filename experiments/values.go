package experiments

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// ParseValues reads a comma-separated list of numbers and ranges, and returns
// its values in rising order without repeats. The range FROM:TO:STEP adds the
// step, and FROM:TO:xFACTOR multiplies. Both include TO if they land on it.
func ParseValues[T int | float64](list string) ([]T, error) {
	var values []T
	for item := range strings.SplitSeq(list, ",") {
		numbers, err := parseItem(strings.TrimSpace(item))
		if err != nil {
			return nil, fmt.Errorf("%q: %w", item, err)
		}
		for _, x := range numbers {
			if float64(T(x)) != x {
				return nil, fmt.Errorf("%q: %v is not a whole number", item, x)
			}
			values = append(values, T(x))
		}
	}
	slices.Sort(values)
	return slices.Compact(values), nil
}

func parseItem(item string) ([]float64, error) {
	fields := strings.Split(item, ":")
	if len(fields) != 1 && len(fields) != 3 {
		return nil, errors.New("want a number, FROM:TO:STEP or FROM:TO:xFACTOR")
	}
	geometric := false
	if len(fields) == 3 {
		fields[2], geometric = strings.CutPrefix(strings.ToLower(fields[2]), "x")
	}
	numbers := make([]float64, len(fields))
	for i, field := range fields {
		x, err := strconv.ParseFloat(field, 64)
		if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
			return nil, fmt.Errorf("%q is not a number", field)
		}
		numbers[i] = x
	}
	if len(numbers) == 1 {
		return numbers, nil
	}
	from, to, step := numbers[0], numbers[1], numbers[2]
	at := func(i float64) float64 { return from + i*step }
	if geometric {
		at = func(i float64) float64 { return from * math.Pow(step, i) }
	}
	if to < from || at(1) <= from {
		return nil, fmt.Errorf("the range does not rise from %v to %v", from, to)
	}
	var values []float64
	for i := range MaxSettings + 1 {
		// Twelve digits turn 0.30000000000000004 back into 0.3.
		x, _ := strconv.ParseFloat(strconv.FormatFloat(at(float64(i)), 'g', 12, 64), 64)
		if x > to {
			return values, nil
		}
		values = append(values, x)
	}
	return nil, fmt.Errorf("the range has more than %d values", MaxSettings)
}

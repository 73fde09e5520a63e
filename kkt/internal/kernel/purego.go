//go:build !amd64 || purego

package kernel

const hasAVX2, hasAVX512 = false, false

// These stand in for the assembly, behind conditions that are never true.

func dotAVX2(_, _ []float64) float64                                           { return 0 }
func maxAbsAVX2(_ []float64) float64                                           { return 0 }
func scaleAVX2(_ []float64, _ float64, _ []float64)                            {}
func addScaledAVX2(_, _ []float64, _ float64, _ []float64)                     {}
func multiplyAVX2(_, _, _ []float64)                                           {}
func inverseRootAVX2(_, _ []float64)                                           {}
func addDotAVX2(_, _, _ []float64) float64                                     { return 0 }
func stepAVX2(_, _ []float64, _ float64, _, _ []float64) float64               { return 0 }
func subtractColumnsAVX2(_ []float64, _ *float64, _ int, _ *float64, _, _ int) {}
func pushAVX2(_, _ []float64, _ []Edge)                                        {}
func pullAVX2(_, _ []float64, _ []Edge)                                        {}
func scatterAddAVX2(_, _ *float64, _ []int32, _ int)                           {}
func tileAVX2(_ *float64, _ int, _, _ *float64, _ int)                         {}
func tileAVX512(_ *float64, _ int, _, _ *float64, _, _, _ int, _ bool)         {}
func packAVX512(_, _ *float64, _, _, _ int, _ []float64)                       {}
func maxProductAVX2(_, _ []float64) float64                                    { return 0 }
func judgeAVX2(*Judge, int)                                                    {}
func maxRatioAVX2(_, _ []float64) float64                                      { return 0 }
func forcesAVX2(_, _, _ []float64, _, _ []int32, _ []float64)                  {}
func forwardAVX2(_ []float64, _, _ []int32, _ []float64)                       {}
func backwardAVX2(_ []float64, _, _ []int32, _ []float64)                      {}
func splitAVX512(*Split) bool                                                  { return false }
func subtractDotsAVX2(_, _ *float64, _ int, _ []float64)                       {}
func prefetch([]float64)                                                       {}

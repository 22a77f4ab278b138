package score

import "math"

// XLogRatio is x ln(x/y), with 0 ln 0 = 0.
func XLogRatio(x, y float64) float64 {
	if x <= 0 || y <= 0 {
		return 0
	}
	return x * math.Log(x/y)
}

// LogGamma is ln Gamma(x), for x above 0.
func LogGamma(x float64) float64 {
	value, _ := math.Lgamma(x)
	return value
}

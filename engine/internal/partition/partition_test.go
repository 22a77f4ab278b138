package partition

import (
	"math"
	"testing"
)

func TestMixingOfTwoGroupsByHand(t *testing.T) {
	var g Groups
	g.Add(30, 26, 5)
	g.Add(10, 6, 3)
	if m := g.Mixing(40); math.Abs(m.Inside-0.8) > 1e-12 || math.Abs(m.Chance-0.625) > 1e-12 {
		t.Errorf("got %+v, want E = 32/40 and q = 9/16 + 1/16", m)
	}
}

package sparse

import (
	"fmt"
	"math"
	"testing"
)

func TestNumbersAreCutIntoEqualRangesUnlessFew(t *testing.T) {
	var b AttributeBuilder
	for v := range uint32(100) {
		_ = b.Number(v, "height", float64(v))
		_ = b.Number(v, "code", float64(v%4*v%4))
	}
	a := b.Build()
	var got string
	for _, class := range a.Classes() {
		got += fmt.Sprintf("%s:%.1f ", class.Value, class.Mean)
	}
	if got += fmt.Sprint(a.Of(41), a.Of(100)); got != "0..33:16.5 34..67:50.5 68..99:83.5 0:0.0 1:1.0 [{1 1} {4 1}] []" {
		t.Errorf("got %s", got)
	}
}

func TestRepeatedWordsAreSummedAndBadValuesRefused(t *testing.T) {
	var b AttributeBuilder
	for range 2 {
		_ = b.Word(0, "text", "cat", 1.5)
		_ = b.Category(0, "team", "red")
		_ = b.Number(0, "age", math.NaN())
	}
	if got := fmt.Sprint(b.Build().Of(0)); got != "[{0 3} {1 1}]" {
		t.Errorf("got %s", got)
	}
	for _, err := range []error{b.Number(0, "team", 1), b.Number(0, "age", math.Inf(1)), b.Word(0, "text", "cat", -1), b.Category(math.MaxUint32, "team", "red")} {
		if err == nil {
			t.Error("a bad value was accepted")
		}
	}
}

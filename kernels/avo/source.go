package main

import (
	"go/constant"
	"go/types"
	"log"
	"os"
	"slices"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
	"golang.org/x/tools/go/packages"
)

// kernels is the scope of package kernels. Layouts and constants are read from
// it, so the assembly cannot drift from the Go.
var kernels *types.Scope

// loadKernels moves to the package's folder, where the output also goes. The
// noasm tag lets it load while the generated files are stale.
func loadKernels() {
	check(os.Chdir(".."))
	check(os.Setenv("GOFLAGS", "-tags=noasm"))
	Package(".")
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedTypes | packages.NeedDeps | packages.NeedImports}, ".")
	check(err)
	kernels = loaded[0].Types.Scope()
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func valueOf(name string) constant.Value { return kernels.Lookup(name).(*types.Const).Val() }

func whole(name string) int {
	value, _ := constant.Int64Val(valueOf(name))
	return int(value)
}

// named returns a constant of package kernels as a vector of floats.
func named(name string) Mem {
	value, _ := constant.Float32Val(valueOf(name))
	return floats(value)
}

// layout locates the fields of a struct of package kernels.
type layout struct {
	size    int
	offsets map[string]int
}

func layoutOf(name string) layout {
	sizes := types.SizesFor("gc", "amd64")
	structure := kernels.Lookup(name).Type().Underlying().(*types.Struct)
	fields := slices.Collect(structure.Fields())
	l := layout{int(sizes.Sizeof(structure)), map[string]int{}}
	for i, offset := range sizes.Offsetsof(fields) {
		l.offsets[fields[i].Name()] = int(offset)
	}
	return l
}

func (l layout) field(base reg.Register, name string) Mem {
	offset, found := l.offsets[name]
	if !found {
		log.Fatalf("no field %s", name)
	}
	return at(base, offset)
}

// index returns the address of array[i], for a 32-bit i in memory.
func (l layout) index(array reg.Register, i Mem) reg.GPVirtual {
	address := GP64()
	MOVL(i, address.As32())
	IMUL3Q(Imm(uint64(l.size)), address, address)
	ADDQ(array, address)
	return address
}

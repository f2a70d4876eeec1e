package inorder

import (
	"errors"
	"runtime"
	"slices"
	"testing"
)

var errBad = errors.New("bad piece")

type number struct {
	n, bad    int
	delivered *[]int
}

func (p *number) Prepare() error {
	for range p.n * 7 % 5 {
		runtime.Gosched()
	}
	if p.n == p.bad {
		return errBad
	}
	return nil
}

func (p *number) Deliver() error {
	*p.delivered = append(*p.delivered, p.n)
	return nil
}

func TestPiecesArriveInOrderUpToAFailure(t *testing.T) {
	const pieces, numbers = 4, 500
	for _, bad := range []int{0, 123, numbers} {
		var got, want []int
		made := 0
		line := New(pieces, func() *number { made++; return &number{bad: bad, delivered: &got} })
		for n := range numbers {
			piece := line.Take()
			piece.n = n
			_ = line.Submit(piece)
			if n < bad {
				want = append(want, n)
			}
		}
		if err := line.Wait(); (err == errBad) != (bad < numbers) || !slices.Equal(got, want) || made > pieces {
			t.Errorf("with %d bad: %v, and %d pieces delivered %v", bad, err, made, got)
		}
	}
}

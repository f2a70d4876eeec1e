//go:build !windows

package spill

import (
	"errors"
	"os"
)

func createUnnamed() (*os.File, error) {
	file, err := os.CreateTemp("", "lakebook-spill-")
	if err != nil {
		return nil, err
	}
	if err := os.Remove(file.Name()); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

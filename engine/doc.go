// Package engine is Lakebook's SQL engine, usable from Go on its own.
package engine

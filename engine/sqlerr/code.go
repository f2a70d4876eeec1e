package sqlerr

import "fmt"

// Code is an Oracle error number. Those that several packages raise are named here; one
// that a single package raises is a constant in that package.
type Code int

// Errors in statements and values.
const (
	UniqueViolated      Code = 1
	Internal            Code = 600
	InvalidStatement    Code = 900
	InvalidIdentifier   Code = 904
	InconsistentTypes   Code = 932
	NoSuchTable         Code = 942
	NameInUse           Code = 955
	Cancelled           Code = 1013
	NullNotAllowed      Code = 1400
	NumericOverflow     Code = 1426
	TooManyRows         Code = 1427
	ArgumentOutOfRange  Code = 1428
	PrecisionExceeded   Code = 1438
	DivisorIsZero       Code = 1476
	InvalidNumber       Code = 1722
	Unimplemented       Code = 3001
	OutOfMemory         Code = 4036
	ValueTooLarge       Code = 12899
	NotOnExternalTables Code = 30657
)

// Errors in reaching and reading the lake.
const (
	RejectLimitReached Code = 20003
	NoSuchCredential   Code = 20004
	BadFormatOption    Code = 20009
	BadURI             Code = 20011
	NotAuthorized      Code = 20401
	ObjectNotFound     Code = 20404
	ExternalReadFailed Code = 29913
)

func (c Code) String() string { return fmt.Sprintf("ORA-%05d", int(c)) }

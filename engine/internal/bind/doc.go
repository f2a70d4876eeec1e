// Package bind gives a parsed statement its meaning: it finds what each name stands for,
// types every expression, makes Oracle's implicit conversions explicit, and builds a plan.
//
// SQL has many constructs and package plan has few operators, so most of this package is
// lowering. Subqueries become dependent joins, set operators become joins and aggregates,
// grouping sets and UNPIVOT become Expand, and CONNECT BY becomes Recursive. The plan is
// correct but naive: making it fast is the optimizer's job.
//
// Bind variables become constants, so a plan serves one execution. Errors carry Oracle's
// number and a place in the statement. The work done for one statement is bounded, even
// where views, aliases or repeated operands multiply its size.
package bind

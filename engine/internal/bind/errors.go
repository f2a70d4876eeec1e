package bind

import "github.com/lakebook/lakebook/engine/sqlerr"

const (
	wrongArgumentCount     sqlerr.Code = 909
	tooManyValues          sqlerr.Code = 913
	ambiguousColumn        sqlerr.Code = 918
	notACondition          sqlerr.Code = 920
	missingFrom            sqlerr.Code = 923
	aggregateNotAllowed    sqlerr.Code = 934
	nestedTooDeeply        sqlerr.Code = 935
	missingExpression      sqlerr.Code = 936
	notSingleGroup         sqlerr.Code = 937
	notEnoughValues        sqlerr.Code = 947
	duplicateColumn        sqlerr.Code = 957
	ambiguousInSelectList  sqlerr.Code = 960
	pseudoColumnNotAllowed sqlerr.Code = 976
	nestedWithoutGroupBy   sqlerr.Code = 978
	notGroupByExpression   sqlerr.Code = 979
	unboundVariable        sqlerr.Code = 1008
	outerJoinCycle         sqlerr.Code = 1416
	hierarchyLoop          sqlerr.Code = 1436
	sampleNotAllowed       sqlerr.Code = 1446
	twoOuterJoined         sqlerr.Code = 1468
	tooComplex             sqlerr.Code = 1704
	outerJoinInOr          sqlerr.Code = 1719
	columnNamesDiffer      sqlerr.Code = 1730
	circularView           sqlerr.Code = 1731
	badSortPosition        sqlerr.Code = 1785
	needsConnectBy         sqlerr.Code = 1788
	columnCountDiffers     sqlerr.Code = 1789
	operandTypesDiffer     sqlerr.Code = 1790
	notSelected            sqlerr.Code = 1791
	tooManyColumns         sqlerr.Code = 1792
	listOperator           sqlerr.Code = 1796
	invalidInterval        sqlerr.Code = 1867
	missingWithinGroup     sqlerr.Code = 2000
	viewHasErrors          sqlerr.Code = 4063
	invalidSnapshot        sqlerr.Code = 8187
	notATable              sqlerr.Code = 14501
	subqueryNotAllowed     sqlerr.Code = 22818
	namedArgument          sqlerr.Code = 6553
	notAllowedInConnectBy  sqlerr.Code = 30007
	groupingNotAllowed     sqlerr.Code = 30481
	optionNotAllowed       sqlerr.Code = 30482
	windowNotAllowed       sqlerr.Code = 30483
	missingWindow          sqlerr.Code = 30484
	missingWindowOrder     sqlerr.Code = 30485
	invalidFrame           sqlerr.Code = 30486
	orderNotAllowed        sqlerr.Code = 30487
	tooManyGroupingSets    sqlerr.Code = 30489
	mustBeConstant         sqlerr.Code = 30496
	badSamplePercent       sqlerr.Code = 30562
	outerJoinNotAllowed    sqlerr.Code = 30563
	siblingsNotAllowed     sqlerr.Code = 30929
	needsNoCycle           sqlerr.Code = 30930
	duplicateCTE           sqlerr.Code = 32035
	cteColumnsDiffer       sqlerr.Code = 32038
	recursionNeedsUnionAll sqlerr.Code = 32040
	recursesTwice          sqlerr.Code = 32490
	badPartitionedJoin     sqlerr.Code = 39751
	searchNeedsRecursion   sqlerr.Code = 32480
	pivotNeedsConstant     sqlerr.Code = 56901
	pivotNeedsAggregate    sqlerr.Code = 56902
)

func unimplemented(at sqlerr.Span, feature string) *sqlerr.Error {
	return sqlerr.At(at, sqlerr.Unimplemented, "unimplemented feature: %s", feature)
}

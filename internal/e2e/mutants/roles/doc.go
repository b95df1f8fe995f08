// Package roles holds only tests, which prove the verdict of the roles in both
// directions. A design is the fake server with tools of its own, and a profile that
// binds them. Legal designs are unlike one another, and must keep every law. A mutant
// is a design with one fault, which one law must catch and name.
//
// A quick run tries the designs and the mutants that are marked quick. This runs
// each mutant against all the laws of its role, to find one that blames it for
// something else. What it lists needs reading, since a fault can have a true second effect:
//
//	MCPCONFORM_TEST_FULL=1 go test ./internal/e2e/mutants/roles -run TestMutants -whole
package roles

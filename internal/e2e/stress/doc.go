// Package stress holds only tests, of whole programs under strain. The runner meets
// servers that misbehave, and the reference server meets 200 clients at once. The
// tests watch each program's answers, its memory and what it leaves behind.
package stress

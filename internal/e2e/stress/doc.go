// Package stress holds only tests. They run the conformance program against
// servers that misbehave, and watch its verdict, its memory and what it leaves behind.
package stress

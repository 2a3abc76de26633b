// Package bench measures the built program: against its peers on repositories that the caller
// names, and on generated trees. `make bench` runs the benchmarks. Its one test gives the program
// small versions of the inputs that are meant to exhaust it.
package bench

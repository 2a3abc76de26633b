// Package engine runs rules over a snapshot of a repository. It knows no file format.
//
// A [Source] supplies files to a [Snapshot]. A [Parser] reads one file and a [Loader] links
// several; each works once, and only when a [Rule] asks. [Run] runs rules concurrently, applies
// ignores and severities, and returns their findings in a fixed order.
package engine

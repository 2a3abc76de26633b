// This directory holds no Go code. The file keeps it, and any Go files in node_modules, out of
// `go ./...` and out of lockcheck's module zip.
module vscode

go 1.26

package lsp

import "testing"

func TestExtendedFilesAreFollowed(t *testing.T) {
	c := newClient(t, t.TempDir())
	c.write(".lockcheck.yaml", "extends: policy/base.yaml\n")
	c.write("policy/other.txt", "")
	c.open("api/Dockerfile", "FROM alder:1\n")
	c.await(".lockcheck.yaml", "")
	c.write("policy/base.yaml", "overrides: [{paths: [api], disable: [image]}]\n")
	c.await("api/Dockerfile")
	c.write("policy/base.yaml", "overrides: [{paths: [other], disable: [image]}]\n")
	c.await("api/Dockerfile", "IMG001")
	c.open("policy/base.yaml", "disable: [image]\n")
	c.await("api/Dockerfile")
}

package zenodo

import "testing"

const sample = `{"id": 42, "metadata": {"doi": "10.5281/zenodo.42", "access_right": "open",
  "description": "<p>vaibify-environment-archive: {&quot;iTarballBytes&quot;: 7}</p>"},
  "files": [{"key": "moths.tar", "size": 7, "checksum": "md5:AB"}, {"key": "notes", "size": 1, "checksum": "crc:1"}]}`

func TestParse(t *testing.T) {
	r, err := parse([]byte(sample))
	if err != nil || r.ID != "42" || r.DOI != "10.5281/zenodo.42" || r.Fingerprint.TarballBytes != 7 ||
		r.Files["moths.tar"] != (File{7, "ab"}) || r.Files["notes"] != (File{Size: 1}) {
		t.Errorf("got %+v, %v", r, err)
	}
	for _, unclear := range []string{"<html>", "{}", `{"id": 42}`, `{"id": 42, "metadata": {"access_right": "friends"}}`} {
		if r, err := parse([]byte(unclear)); err == nil {
			t.Errorf("%s was taken for the record %+v", unclear, r)
		}
	}
}

func FuzzRecord(f *testing.F) {
	f.Add([]byte(sample))
	f.Fuzz(func(t *testing.T, body []byte) {
		if r, err := parse(body); err == nil && (r.ID == "" || r.Access == "") {
			t.Errorf("accepted %+v", r)
		}
	})
}

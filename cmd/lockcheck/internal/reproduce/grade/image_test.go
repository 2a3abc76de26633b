package grade

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/tiff"
)

type encoder func(io.Writer, image.Image) error

func asJPEG(w io.Writer, m image.Image) error { return jpeg.Encode(w, m, nil) }
func asTIFF(w io.Writer, m image.Image) error { return tiff.Encode(w, m, nil) }
func asGIF(w io.Writer, m image.Image) error  { return gif.Encode(w, m, nil) }

func (e encoder) bytes(m image.Image) []byte {
	var data bytes.Buffer
	if err := e(&data, m); err != nil {
		panic(err)
	}
	return data.Bytes()
}

func dot(c color.NRGBA) image.Image {
	m := image.NewNRGBA(image.Rect(0, 0, 2, 1))
	m.SetNRGBA(1, 0, c)
	return m
}

func grey(width int) image.Image { return image.NewGray(image.Rect(0, 0, width, 1)) }

func pngChunk(kind string, data []byte) []byte {
	body := append([]byte(kind), data...)
	return slices.Concat(binary.BigEndian.AppendUint32(nil, uint32(len(data))), body, binary.BigEndian.AppendUint32(nil, crc32.ChecksumIEEE(body)))
}

func TestCompareImages(t *testing.T) {
	PNG, JPEG, TIFF := encoder(png.Encode).bytes, encoder(asJPEG).bytes, encoder(asTIFF).bytes
	base, deep := dot(color.NRGBA{100, 100, 100, 100}), image.NewGray16(image.Rect(0, 0, 2, 1))
	const afterHeader = 33
	animated := slices.Insert(PNG(base), afterHeader, pngChunk("acTL", []byte{0, 0, 0, 2, 0, 0, 0, 0})...)
	huge := slices.Concat(PNG(base)[:8], pngChunk("IHDR", []byte{0, 1, 0, 0, 0, 1, 0, 0, 8, 0, 0, 0, 0}), PNG(base)[afterHeader:])
	paged := TIFF(grey(2))
	directory := int(binary.LittleEndian.Uint32(paged[4:]))
	paged[directory+2+12*int(paged[directory])] = 8
	palette := func(colours ...color.Color) []byte { return PNG(image.NewPaletted(image.Rect(0, 0, 1, 1), colours)) }
	for _, c := range []struct {
		name          string
		before, after []byte
		passes        bool
		reason        string
	}{
		{"two levels", PNG(base), PNG(dot(color.NRGBA{102, 98, 102, 98})), true, "more than 2 of"},
		{"three levels", PNG(base), PNG(dot(color.NRGBA{100, 100, 97, 100})), false, "1 of 2 pixels"},
		{"alpha", PNG(base), PNG(dot(color.NRGBA{100, 100, 100, 103})), false, "the furthest by 3"},
		{"not premultiplied", PNG(dot(color.NRGBA{})), PNG(dot(color.NRGBA{R: 200})), false, "the furthest by 200"},
		{"colours, not indexes", palette(color.Black), palette(color.White), false, "the furthest by 255"},
		{"JPEG", JPEG(base), JPEG(base), true, "more than 0 of"},
		{"TIFF", TIFF(base), TIFF(dot(color.NRGBA{101, 100, 100, 100})), true, "more than 1 of"},
		{"another format", PNG(grey(2)), TIFF(grey(2)), false, "PNG grey of 2x1, and the new one TIFF grey"},
		{"another size", PNG(grey(2)), PNG(grey(3)), false, "of 3x1"},
		{"another mode", PNG(grey(2)), PNG(base), false, "PNG RGBA"},
		{"deep PNG", PNG(deep), PNG(deep), false, "more than 8 bits"},
		{"deep TIFF", TIFF(deep), TIFF(deep), false, "more than 8 bits"},
		{"animated PNG", PNG(base), animated, false, "more than one frame"},
		{"TIFF with pages", paged, paged, false, "more than one frame"},
		{"JPEG with pictures", JPEG(base), slices.Insert(JPEG(base), 2, []byte("\xff\xe2\x00\x06MPF\x00")...), false, "more than one frame"},
		{"GIF", encoder(asGIF).bytes(base), PNG(base), false, "not PNG, JPEG or TIFF"},
		{"cut short", PNG(base), PNG(base)[:45], false, "the new image cannot be compared"},
		{"a header that claims too much", huge, huge, false, "100 million pixels"},
	} {
		if got := CompareImages(c.before, c.after); got.Passed() != c.passes || !strings.Contains(got.Reason, c.reason) {
			t.Errorf("%s: %+v", c.name, got)
		}
	}
}

func FuzzCompareImages(f *testing.F) {
	for _, e := range []encoder{png.Encode, asJPEG, asTIFF} {
		f.Add(e.bytes(dot(color.NRGBA{1, 2, 3, 4})))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if got := CompareImages(data, data); got.Changed > 0 || got.Reason == "" {
			t.Errorf("an image and itself: %+v", got)
		}
	})
}

package grade

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
)

const (
	// MaxImage is the size of the largest file that the image check reads.
	MaxImage = 256 << 20
	// maxPixels bounds memory, since a small file can claim any dimensions.
	maxPixels = 100_000_000
	// tolerance is how far a channel of a pixel may move.
	tolerance = 2
)

// An ImageCheck is the comparison of a published figure with the one that a rerun drew.
type ImageCheck struct {
	// Ran says that the pixels were compared. Reason says why not, or what was found.
	Ran    bool
	Reason string
	// Encoding is the format and colour mode that both have.
	Encoding string
	// Largest is the furthest that any channel moved. Changed and Over count pixels.
	Largest, Changed, Over int
}

// Passed reports whether the two figures agree.
func (c ImageCheck) Passed() bool { return c.Ran && c.Over == 0 }

// CompareImages checks two files, which it identifies by content. It converts nothing to make them fit.
func CompareImages(published, rerun []byte) ImageCheck {
	before, err := decode(published)
	if err != nil {
		return ImageCheck{Reason: "the published image cannot be compared: " + err.Error()}
	}
	after, err := decode(rerun)
	if err != nil {
		return ImageCheck{Reason: "the new image cannot be compared: " + err.Error()}
	}
	if before.String() != after.String() {
		return ImageCheck{Reason: fmt.Sprintf("the published image is %s, and the new one %s", before, after)}
	}
	check, bounds := ImageCheck{Ran: true, Encoding: before.encoding}, before.Bounds()
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		for x := bounds.Min.X; x < bounds.Max.X; x++ {
			moved := distance(before.pixel(x, y), after.pixel(x, y))
			check.Largest, check.Changed = max(check.Largest, moved), check.Changed+min(moved, 1)
			if moved > tolerance {
				check.Over++
			}
		}
	}
	check.Reason = fmt.Sprintf("no channel of any pixel moved by more than %d of 255", check.Largest)
	if check.Over > 0 {
		check.Reason = fmt.Sprintf("%d of %d pixels moved by more than %d of 255, the furthest by %d",
			check.Over, bounds.Dx()*bounds.Dy(), tolerance, check.Largest)
	}
	return check
}

func distance(a, b color.NRGBA) int {
	apart := func(a, b uint8) int { return int(max(a, b) - min(a, b)) }
	return max(apart(a.R, b.R), apart(a.G, b.G), apart(a.B, b.B), apart(a.A, b.A))
}

type figure struct {
	image.Image
	encoding string
}

func (f figure) String() string {
	return fmt.Sprintf("%s of %dx%d", f.encoding, f.Bounds().Dx(), f.Bounds().Dy())
}

func (f figure) pixel(x, y int) color.NRGBA {
	if straight, ok := f.Image.(*image.NRGBA); ok {
		return straight.NRGBAAt(x, y)
	}
	return color.NRGBAModel.Convert(f.At(x, y)).(color.NRGBA)
}

func decode(data []byte) (figure, error) {
	if len(data) > MaxImage {
		return figure{}, errors.New("it is larger than the limit of 256 MiB")
	}
	config, format, err := image.DecodeConfig(bytes.NewReader(data))
	switch {
	case errors.Is(err, image.ErrFormat):
		return figure{}, errFormat
	case err != nil:
		return figure{}, err
	case int64(config.Width)*int64(config.Height) > maxPixels:
		return figure{}, errors.New("it has more than 100 million pixels")
	}
	encoding, err := encodingOf(format, config.ColorModel, data)
	if err != nil {
		return figure{}, err
	}
	decoded, _, err := image.Decode(bytes.NewReader(data))
	return figure{decoded, encoding}, err
}

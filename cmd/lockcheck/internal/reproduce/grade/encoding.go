package grade

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image/color"
	_ "image/jpeg" // for image.Decode
	_ "image/png"

	_ "golang.org/x/image/tiff" // likewise
)

var (
	errFormat = errors.New("it is not PNG, JPEG or TIFF")
	errDepth  = errors.New("it has more than 8 bits for each sample")
	errFrames = errors.New("it has more than one frame")
	errMode   = errors.New("its colour mode is not one that is compared")
)

// encodingOf names the format and colour mode of a file whose header has been decoded. Decoders
// pass over further frames and widen some modes, so those are read from the bytes.
func encodingOf(format string, model color.Model, data []byte) (string, error) {
	if model == color.Gray16Model || model == color.RGBA64Model || model == color.NRGBA64Model {
		return "", errDepth
	}
	switch format {
	case "png":
		return pngEncoding(data)
	case "jpeg":
		return jpegEncoding(model, data)
	case "tiff":
		return tiffEncoding(model, data)
	}
	return "", errFormat
}

func pngEncoding(data []byte) (string, error) {
	const signature, framing, depthAt, typeAt = 8, 12, 24, 25
	for rest := data[signature:]; len(rest) >= framing; {
		if string(rest[4:8]) == "acTL" && binary.BigEndian.Uint32(rest[8:]) > 1 || string(rest[4:8]) == "fdAT" {
			return "", errFrames
		}
		rest = rest[min(int64(binary.BigEndian.Uint32(rest))+framing, int64(len(rest))):]
	}
	if data[typeAt] == 0 && data[depthAt] == 1 {
		return "PNG bilevel", nil
	}
	return "PNG " + map[byte]string{0: "grey", 2: "RGB", 3: "palette", 4: "grey+alpha", 6: "RGBA"}[data[typeAt]], nil
}

func jpegEncoding(model color.Model, data []byte) (string, error) {
	const app2, startOfScan = 0xe2, 0xda
	for rest := data[2:]; len(rest) >= 4 && rest[0] == 0xff && rest[1] != startOfScan; {
		if rest[1] == app2 && bytes.HasPrefix(rest[4:], []byte("MPF\x00")) {
			return "", errFrames
		}
		rest = rest[min(2+int(binary.BigEndian.Uint16(rest[2:])), len(rest)):]
	}
	switch model {
	case color.GrayModel:
		return "JPEG grey", nil
	case color.YCbCrModel, color.RGBAModel:
		return "JPEG RGB", nil
	}
	return "", errMode
}

func tiffEncoding(model color.Model, data []byte) (string, error) {
	const entrySize, bitsPerSample, extraSamples = 12, 258, 338
	var order binary.ByteOrder = binary.LittleEndian
	if data[0] == 'M' {
		order = binary.BigEndian
	}
	directory := data[min(int64(order.Uint32(data[4:])), int64(len(data)-2)):]
	end := 2 + entrySize*int(order.Uint16(directory))
	if len(directory) < end+4 {
		return "", errFormat
	} else if order.Uint32(directory[end:]) != 0 {
		return "", errFrames
	}
	tags := map[uint16]uint16{bitsPerSample: 1}
	for at := 2; at < end; at += entrySize {
		tags[order.Uint16(directory[at:])] = order.Uint16(directory[at+8:])
	}
	switch _, palette := model.(color.Palette); {
	case palette:
		return "TIFF palette", nil
	case model == color.GrayModel && tags[extraSamples] != 0:
		return "", errMode // the decoder would take the alpha for more pixels
	case model == color.GrayModel && tags[bitsPerSample] == 1:
		return "TIFF bilevel", nil
	case model == color.GrayModel:
		return "TIFF grey", nil
	case tags[extraSamples] != 0:
		return "TIFF RGBA", nil
	}
	return "TIFF RGB", nil
}

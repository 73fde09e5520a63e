package transcript

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

// newImage keys a block by its picture, not by its name or cache settings.
func newImage(block value) Image {
	key := block.get("attachment", "attachmentId").text()
	if key == "" {
		_, picture := imageSource(block)
		sum := sha256.Sum256(value(cmp.Or(picture, string(block))).bytes())
		key = hex.EncodeToString(sum[:16])
	}
	return Image{Key: key, Block: string(block)}
}

// imageSource returns the URL of a block's picture in two parts, of which the
// first is the header of a data URL or empty. The Harness logs no pixels, so
// its blocks have neither.
func imageSource(block value) (header, rest string) {
	o := block.object()
	if source := o.get("source", "image_url", "inlineData", "inline_data"); source.isObject() {
		o = source.object()
	}
	data := o.text("data", "base64", "url", "image_url", "image")
	if comma := strings.IndexByte(data, ','); comma >= 0 && strings.HasPrefix(data, "data:") {
		return data[:comma+1], data[comma+1:]
	}
	if data == "" || o.get("url", "image_url") != "" || strings.Contains(data[:min(len(data), 16)], "://") {
		return "", data
	}
	return "data:" + o.text("media_type", "mimeType", "mediaType", "mime_type") + ";base64,", data
}

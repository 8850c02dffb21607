package dashboard

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"net/http"
	"strings"
	"sync"
	"time"
)

// jar keeps values in cookies that only a producer with the same administrator's token can read or make.
type jar struct{ cipher func() cipher.AEAD }

func newJar(adminToken string) jar {
	return jar{sync.OnceValue(func() cipher.AEAD {
		// Stretched, since a person may have chosen the token, and the holder of a read key could test guesses on a cookie.
		key := must(pbkdf2.Key(sha256.New, adminToken, []byte("hookqueue dashboard"), 200_000, 32))
		return must(cipher.NewGCMWithRandomNonce(must(aes.NewCipher(key))))
	})}
}

// must is for calls that fail only if this program is wrong.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (j jar) seal(name, value string, until time.Time) string {
	plain := append(binary.BigEndian.AppendUint64(nil, uint64(until.Unix())), value...)
	return base64.RawURLEncoding.EncodeToString(j.cipher().Seal(nil, nil, plain, []byte(name)))
}

// open gives nothing for a cookie that is forged, renamed or past its time.
func (j jar) open(name, text string, now time.Time) string {
	sealed, _ := base64.RawURLEncoding.DecodeString(text)
	plain, err := j.cipher().Open(nil, nil, sealed, []byte(name))
	if err != nil || now.Unix() > int64(binary.BigEndian.Uint64(plain)) {
		return ""
	}
	return string(plain[8:])
}

func (v *visit) cookie(name string) string {
	cookie, err := v.r.Cookie(name)
	if err != nil {
		return ""
	}
	return v.cookies.open(name, cookie.Value, time.Now())
}

func (v *visit) keep(name, value string, life time.Duration) {
	v.setCookie(name, v.cookies.seal(name, value, time.Now().Add(life)), int(life.Seconds()))
}

func (v *visit) forget(name string) { v.setCookie(name, "", -1) }

// take reads a cookie that is meant for one page.
func (v *visit) take(name string) string {
	value := v.cookie(name)
	if value != "" {
		v.forget(name)
	}
	return value
}

// noticeCookie has another name in the portal, to which the browser also sends the operator's cookies.
func (v *visit) noticeCookie() string {
	if v.inPortal {
		return "hookqueue_portal_notice"
	}
	return "hookqueue_notice"
}

func (v *visit) setCookie(name, value string, seconds int) {
	cookie := &http.Cookie{Name: name, Value: value, Path: "/", MaxAge: seconds, HttpOnly: true, SameSite: http.SameSiteLaxMode}
	// A browser would drop a Secure cookie on plain HTTP. Behind a proxy, only the form's origin says that the browser uses HTTPS.
	cookie.Secure = strings.HasPrefix(v.r.Header.Get("Origin"), "https://")
	if v.inPortal {
		cookie.Path = v.base
	}
	// A frame in another site can keep only a partitioned cookie.
	// Browsers send this header only where they accept such a cookie: on HTTPS and on localhost.
	if v.inPortal && v.r.Header.Get("Sec-Fetch-Dest") == "iframe" {
		cookie.SameSite, cookie.Secure, cookie.Partitioned = http.SameSiteNoneMode, true, true
	}
	http.SetCookie(v.w, cookie)
}

package sender

import (
	"context"
	"crypto/x509"
	"errors"
	"net"
	"regexp"
	"strings"
	"syscall"

	"github.com/hookqueue/hookqueue/shared/egress"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// connectionLost is how net/http says that an HTTP/2 connection did not answer a ping. It exports no such error.
const connectionLost = "http2: client connection lost"

// judgeError says whose fault it is that no answer came.
func judgeError(ctx context.Context, err error, r Request) webhook.Outcome {
	refused, isRefused := errors.AsType[*egress.RefusedError](err)
	ofProxy, isOfProxy := errors.AsType[proxyError](err)
	switch {
	case isRefused:
		return webhook.Outcome{Error: refused.Explain(r.PublicOnly), Fault: webhook.AddressForbidden}
	case isOfProxy:
		return webhook.Outcome{Error: asText(ofProxy.Error(), longestError), Fault: webhook.RouteFault}
	case strings.Contains(err.Error(), connectionLost):
		// One connection carries many requests. If the receiver is down, the next connection will show that.
		const silent = "timeout: the HTTP/2 connection stopped answering; the next attempt uses a new one"
		return webhook.Outcome{Error: silent, Fault: webhook.RouteFault}
	case errors.Is(err, syscall.EMFILE):
		return webhook.Outcome{Error: "hookqueue has too many open files; raise its ulimit -n", Fault: webhook.RouteFault}
	case ctx.Err() != nil, isTimeout(err):
		return webhook.TimedOut(r.Policy.Timeout)
	default:
		return webhook.Outcome{Error: secretsOf(r).line(err.Error() + tlsAdvice(err, r.TLS))}
	}
}

func isTimeout(err error) bool {
	network, isNetwork := errors.AsType[net.Error](err)
	return isNetwork && network.Timeout()
}

// crypto/tls exports no type for the alerts of a TCP connection, so they are known by their words.
var (
	certificateAlert = regexp.MustCompile(`remote error: tls: (.*certificate|access denied|error decrypting message)`)
	handshakeAlert   = regexp.MustCompile(`remote error: tls: (handshake failure|insufficient security)`)
	// In TLS 1.3 a server judges our certificate after we have begun to send, and its hanging up can overtake its alert.
	hungUp = regexp.MustCompile(`(connection reset by peer|broken pipe|EOF|conn could not be established|closed network connection)$`)
)

// tlsAdvice is the cure for an error of TLS, to be written after it. For any other error it is empty.
func tlsAdvice(err error, own *webhook.TLS) string {
	said := err.Error()
	_, untrusted := errors.AsType[x509.UnknownAuthorityError](err)
	hasCertificate, legacy := own != nil && own.Certificate+own.Key != "", own != nil && own.Legacy
	switch {
	case untrusted:
		return "; to trust it, put its CA certificate in the endpoint's tls.ca or in HOOKQUEUE_CA_FILE"
	case strings.Contains(said, "tls: no renegotiation"):
		return "; the server renegotiates TLS, so set tls.legacy on its endpoint"
	case handshakeAlert.MatchString(said) && !legacy:
		return "; if the server has only RSA key exchange, set tls.legacy on its endpoint; if it wants a client certificate, set tls.certificate"
	case (certificateAlert.MatchString(said) || handshakeAlert.MatchString(said)) && !hasCertificate:
		return "; the server may want a client certificate, so set tls.certificate and tls.key on its endpoint"
	case certificateAlert.MatchString(said):
		return "; the server rejected the client certificate, so check the dates and the issuer of tls.certificate"
	case hungUp.MatchString(said) && hasCertificate:
		return "; the server closed the connection, and may have rejected the client certificate in tls.certificate"
	default:
		return ""
	}
}

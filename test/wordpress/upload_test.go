package wordpress

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

// uploadRoutes turns WordPress 7.1's routes on, which want HTTPS. An older WordPress gets stand-ins that do as they do.
const uploadRoutes = `add_filter('wp_client_side_media_processing_enabled', '__return_true');
function_exists('wp_is_client_side_media_processing_enabled') || add_action('rest_api_init', function () {
	add_filter('rest_request_before_callbacks', function ($response, $handler, $request) {
		if ('false' === $request['generate_sub_sizes']) {
			$request['generate_sub_sizes'] = false;
			add_filter('intermediate_image_sizes_advanced', '__return_empty_array');
		}
		return $response;
	}, 10, 3);
	$route = fn($name, $callback) => register_rest_route('wp/v2', "/media/(?P<id>\d+)/$name",
		['methods' => 'POST', 'permission_callback' => '__return_true', 'callback' => $callback]);
	$route('sideload', function ($request) {
		$file = substr(strrchr($request->get_header('content_disposition'), '='), 1);
		if ('scaled' === $request['image_size']) { update_attached_file($request['id'], wp_upload_dir()['path'] . "/$file"); }
		return ['image_size' => $request['image_size'], 'file' => $file, 'width' => 150, 'height' => 150];
	});
	$route('finalize', function ($request) {
		$metadata = ['sizes' => ['thumbnail' => $request['sub_sizes'][0]]] + wp_get_attachment_metadata($request['id']);
		return wp_update_attachment_metadata($request['id'], apply_filters('wp_generate_attachment_metadata', $metadata, $request['id'], 'update'));
	});
});`

func (b *blog) sendImage(t *testing.T, status int, route, name string, width, height int) rig.JSON {
	t.Helper()
	var picture bytes.Buffer
	require.NoError(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, width, height))))
	upload := b.REST()
	upload.Header.Set("Content-Type", "image/png")
	upload.Header.Set("Content-Disposition", "attachment; filename="+name)
	return rig.Decode[rig.JSON](t, upload.Call(t, status, route, picture.String()))
}

func uploadInParts(t *testing.T, b *blog) {
	require.NoError(t, b.MustUse("upload", uploadRoutes))
	begin := func(name string) int {
		return int(b.sendImage(t, http.StatusCreated, "POST /wp/v2/media&generate_sub_sizes=false", name, 400, 300)["id"].(float64))
	}
	id, abandoned := begin("big.png"), begin("abandoned.png")
	route := fmt.Sprint("POST /wp/v2/media/", id)
	sizes := []rig.JSON{
		b.sendImage(t, http.StatusOK, route+"/sideload&image_size=thumbnail", "big-150x150.png", 150, 150),
		b.sendImage(t, http.StatusOK, route+"/sideload&image_size=scaled", "big-scaled.png", 200, 150),
	}
	b.runCron(t)
	require.Empty(t, b.news(t))

	b.REST().Call(t, http.StatusOK, route+"/finalize", rig.JSON{"sub_sizes": sizes})
	got := b.expect(t, "media.uploaded", id, nil)
	require.Regexp(t, `/big-scaled\.png$`, got.Data["url"])
	require.Regexp(t, `/big-150x150\.png$`, got.Data["sizes"].(rig.JSON)["thumbnail"])

	b.php(t, `update_post_meta(%d, '_hookqueue_unfinished', time() - 601); do_action('hookqueue_relay');`, abandoned)
	b.expect(t, "media.uploaded", abandoned, rig.JSON{"width": 400})
}

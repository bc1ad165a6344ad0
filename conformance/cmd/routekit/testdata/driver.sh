# A driver that is not written in Go. It knows /posts, and no objects.
while read -r query; do
	case $query in
	'{"load":'*) echo '{"problems": []}' ;;
	'{"request":'*/posts*) echo '{"backend": "default/posts:80", "route": "HTTPRoute/default/blog", "rule": 0}' ;;
	'{"request":'*) echo '{"status": 404}' ;;
	*) echo '{"unsupported": "only requests"}' ;;
	esac
done

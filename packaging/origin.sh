#!/bin/sh
# Prints the https URL, without credentials, from which a workflow could fetch this clone's commit. Prints nothing if there is none.
exec 2>/dev/null

# The origin may lack a commit that is on none of its branches. A release is checked out with only its tag.
[ -n "$(git for-each-ref --contains HEAD refs/remotes/origin)$(git tag --points-at HEAD)" ] || exit 0

# A host without a dot is an alias of ssh's. The last pattern also keeps the result safe in a command line.
host='[A-Za-z0-9-]+(\.[A-Za-z0-9-]+)+'
git remote get-url origin | LC_ALL=C sed -E -n \
	-e 's#^https://[^/]*@#https://#' \
	-e "s#^ssh://([^/]*@)?($host)/#https://\2/#" \
	-e "s#^([^/:]*@)?($host):/?#https://\2/#" \
	-e "\#^https://$host(:[0-9]+)?(/[A-Za-z0-9_.~%+-]+)+/?\$#p"

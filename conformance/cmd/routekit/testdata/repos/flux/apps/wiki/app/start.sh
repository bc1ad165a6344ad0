exec wiki --home "$${HOME}" ${UNSET}

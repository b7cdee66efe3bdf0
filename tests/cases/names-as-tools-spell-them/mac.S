	call _underscored

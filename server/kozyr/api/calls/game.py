from kozyr.api.calls.moving import move_in as move_in

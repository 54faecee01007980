-- A sentry that walks its posts, and stops to look when it hears a noise.
local bt = require("tickwood")

local walk = bt.Action("walk", function(sentry, bb, dt)
  return sentry:move_towards(sentry.posts[bb.post], dt) or bt.RUNNING
end)

local next_post = bt.Do("next post", function(sentry, bb)
  bb.post = bb.post % #sentry.posts + 1
end)

local patrol = bt.LoopSequencer("patrol"):Add(walk, bt.Wait(2):Name("rest"), next_post)

-- A Sequencer resumes at its running child, so the event is needed only to begin.
local listen = bt.Sequencer("listen")
  :Add(bt.Received("noise", "noise_at"))
  :Add(bt.Do("turn", function(sentry, bb)
    sentry:face(bb.noise_at)
  end))
  :Add(bt.Wait(3):Name("look"))

-- A ReactiveSelector tries its first child on every tick, so a noise interrupts the patrol.
return bt.ReactiveSelector("sentry"):Add(listen, patrol)

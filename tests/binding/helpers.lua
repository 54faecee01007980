local bt = require("tickwood")

local helpers = {}

function helpers.collect()
  for _ = 1, 4 do
    collectgarbage()
  end
end

-- A table that does not keep its values alive.
function helpers.weak()
  return setmetatable({}, { __mode = "v" })
end

-- An object that calls `finalize` when it is collected.
function helpers.finalizable(finalize)
  local newproxy = rawget(_G, "newproxy")
  if not newproxy then
    return setmetatable({}, { __gc = finalize })
  end
  local object = newproxy(true)
  getmetatable(object).__gc = finalize
  return object
end

-- An Action that writes its starts and stops to `log`, and runs until halted unless given `tick`.
function helpers.logged(log, name, tick)
  return bt.Action(name, {
    start = function()
      log[#log + 1] = "start " .. name
    end,
    tick = tick,
    stop = function(_, _, outcome)
      log[#log + 1] = outcome .. " " .. name
    end,
  })
end

-- Runs `body` on a stack of its own, so that no stale register keeps its values alive.
function helpers.apart(body)
  return coroutine.wrap(body)()
end

return helpers

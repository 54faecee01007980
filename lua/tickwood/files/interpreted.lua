-- Runs the loader without LuaJIT's compiler. It gains little from it, and would fill the game's
-- cache of traces. Above all, some builds, Debian 12's among them, now and then end a compiled
-- `pairs` loop early, which would silently drop a node's settings.

local function finish(ok, ...)
  jit.on()
  if not ok then
    error((...), 0)
  end
  return ...
end

---@param fn function
---@return any ...
return function(fn, ...)
  if not (jit and jit.status()) then
    return fn(...)
  end
  jit.off()
  return finish(pcall(fn, ...))
end

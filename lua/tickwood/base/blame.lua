-- Finds the user's line, however many of the library's own functions lie in between.
local blame = {}

local getinfo = require("tickwood.core").host.getinfo
local own_sources = {}

---Declares that the calling file is never the one to blame.
function blame.exempt()
  local info = getinfo(2, "S")
  if info then
    own_sources[info.source] = true
  end
end
blame.exempt()

---The `file:line` that called the library, or nil if C did, as in `pcall(bt.Wait, -1)`.
---@param own? integer How many of the callers are known to be ours. Each look at one is costly.
---@return string?
function blame.where(own)
  local level = 2 + (own or 0)
  local info = getinfo(level, "Sl")
  while info and own_sources[info.source] do
    level = level + 1
    info = getinfo(level, "Sl")
  end
  return info and info.currentline > 0 and info.short_src .. ":" .. info.currentline or nil
end

---Raises a formatted message at the user's line.
---@param format string
---@param ... any
function blame.raise(format, ...)
  local where = blame.where()
  error((where and where .. ": " or "") .. format:format(...), 0)
end

---A function's file and line, without the folders, whose slashes would read as a node's path.
---@param fn any
---@return string?
function blame.label(fn)
  local info = type(fn) == "function" and getinfo(fn, "S")
  if not info or info.what == "C" then
    return nil
  end
  local file = info.short_src
  file = file:find("^%[string ") and "string" or file:match("[^/\\]*$")
  return file .. ":" .. info.linedefined
end

return blame

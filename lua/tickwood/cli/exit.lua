-- Exit codes, and the messages that go with them.
local printable = require("tickwood.base.printable")

local exit = { OK = 0, FAULT = 1, USAGE = 2, WRONG_STATUS = 3, INTERRUPTED = 130 }

local Usage = {}

---Raises a complaint about the command line.
---@param format string
---@param ... any
function exit.usage(format, ...)
  error(setmetatable({ message = format:format(...) }, Usage))
end

-- Frames of C, of the prompt, and of Tickwood itself tell the user nothing.
local function is_noise(frame)
  local module = frame:match("^[^:]*(tickwood[/\\][%w_/\\]-)%.lua:")
  return module and package.loaded[module:gsub("[/\\]init$", ""):gsub("[/\\]", ".")]
    or frame:find("^[[(]")
    or frame:find("^stdin:%d+: in main chunk")
    or frame:find("^stdin:%d+: in %a+ 'chunk'")
    or frame:find("tickwood:%d+: in main chunk")
end

local function with_short_traceback(message)
  local head, frames = message:match("^(.-)\nstack traceback:(.*)$")
  local kept = { head or message }
  for line in (frames or ""):gmatch("[^\n]+") do
    local frame = line:match("^\t(.*)")
    if line ~= "stack traceback:" and not (frame and is_noise(frame)) then
      kept[#kept + 1] = line
    end
  end
  return table.concat(kept, "\n")
end

---Writes to standard error, after what has been printed so far.
---@param message any
---@param heading? string "tickwood" by default.
function exit.warn(message, heading)
  io.stdout:flush()
  local text = type(message) == "string" and printable.lines(with_short_traceback(message))
  io.stderr:write(heading or "tickwood", ": ", text or printable.value(message), "\n")
end

---Reports what was raised, and returns its exit code.
---@param raised any
---@return integer
function exit.report(raised)
  if getmetatable(raised) == Usage then
    exit.warn(raised.message .. "\nSee `tickwood --help`.")
    return exit.USAGE
  end
  exit.warn(raised)
  return exit.FAULT
end

return exit

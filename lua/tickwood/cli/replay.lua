-- tickwood replay: serves a recording to the debugger's page.
local bt = require("tickwood")
local debugger = require("tickwood.debugger")
local exit = require("tickwood.cli.exit")
local printable = require("tickwood.base.printable")
local script = require("tickwood.cli.script")
local terminal = require("tickwood.terminal")

local MOST_BYTES, POLL_SECONDS = 256 * 1024 * 1024, 0.1

-- The page checks the whole of it; this spares the user a browser for a file that is plainly wrong.
local function read_recording(path)
  local text, message = script.contents(path, MOST_BYTES + 1)
  local title = script.title(path)
  if not text then
    error(message, 0)
  elseif #text > MOST_BYTES then
    error(title .. " is larger than a recording can be, 256 MiB", 0)
  end
  local mark = "tickwood-recording"
  local in_utf16 = mark:gsub(".", "%0\0"):sub(1, -2)
  if not text:find(mark, 1, true) and not text:find(in_utf16, 1, true) then
    error(title .. ' is not a recording; "Save recording" in the debugger makes one', 0)
  end
  return { name = printable.line(title:match("[^/\\]*$")), text = text }
end

---@param paths string[]
---@param settings table<string, any>
---@return integer
return function(paths, settings)
  local recording = read_recording(paths[1])
  local ok, server = pcall(debugger.Serve, bt.World(), { port = settings.port })
  if not ok then
    error(server, 0)
  end
  debugger.offer(server, recording)
  print("Recording: " .. server.url)
  io.stdout:flush()
  terminal.catch_interrupts(true)
  while not terminal.interrupted() do
    server:Poll(POLL_SECONDS)
  end
  server:Close()
  return exit.OK
end

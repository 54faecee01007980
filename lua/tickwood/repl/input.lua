-- Where the REPL's lines come from: libedit, a plain terminal, or a pipe.
local optional = require("tickwood.base.optional")
local terminal = require("tickwood.terminal")

---@class tickwood.Input
---@field interactive boolean
---@field package completer function
---@field package editor? any
---@field package history_path? string
local Input = {}
Input.__index = Input

local function history_path()
  local path, home = os.getenv("TICKWOOD_HISTORY"), os.getenv("HOME")
  path = path or home and home .. "/.tickwood_history"
  return path ~= "" and path or nil
end

---@param completer fun(line: string): string?, string?
---@return tickwood.Input
function Input.open(completer)
  local self = { interactive = terminal.is_terminal("stdin"), completer = completer }
  if self.interactive then
    local form = "Tickwood %s on %s. Type help() for help, and Ctrl-D to leave."
    print(form:format(terminal.version, jit and jit.version or _VERSION))
    terminal.catch_interrupts(false)
    local editline, message = optional.try("tickwood.editline")
    if not editline then
      print("Reading plain lines: " .. message)
    elseif terminal.is_terminal("stdout") then
      self.editor, self.history_path = editline.open(), history_path()
    end
  end
  if self.history_path then
    self.editor:load(self.history_path)
  end
  return setmetatable(self, Input)
end

---@param prompt string
---@return string? line Nil at the end of the input.
---@return boolean? interrupted
function Input:read(prompt)
  local line
  if self.editor then
    line = self.editor:read(prompt, self.completer)
  else
    if self.interactive then
      io.stdout:write(prompt)
      io.stdout:flush()
    end
    line = io.stdin:read("*l")
  end
  local interrupted = terminal.interrupted()
  if line then
    return (line:gsub("^\239\187\191", ""):gsub("[\r\n]+$", ""))
  elseif self.interactive then
    print()
  end
  return nil, interrupted
end

---Adds a statement to the history, as one line if that means the same.
---@param lines string[]
function Input:remember(lines)
  if not self.editor then
    return
  end
  local joined = table.concat(lines, "\n"):gsub("%s*\n%s*", " ")
  local needs_breaks = joined:find("--", 1, true) or joined:find("%[=*%[") or joined:find("\\ ")
  for _, line in ipairs(needs_breaks and lines or { joined }) do
    if line:find("%S") then
      self.editor:remember(line)
    end
  end
  if self.history_path and not self.editor:save(self.history_path) then
    print(
      ("The history cannot be saved in %s; TICKWOOD_HISTORY names another file."):format(
        self.history_path
      )
    )
    self.history_path = nil
  end
end

return Input

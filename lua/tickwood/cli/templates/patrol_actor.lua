-- Stands in for your game's entity, on a line. Returns it, and its blackboard's first values.
return function()
  local sentry = { x = 0, speed = 1, posts = { 3, 0 } }

  function sentry:face(x)
    self.facing = x
  end

  -- Answers whether it has arrived.
  function sentry:move_towards(x, dt)
    local step = self.speed * dt
    self.x = math.max(self.x - step, math.min(self.x + step, x))
    return self.x == x
  end

  return sentry, { post = 1 }
end

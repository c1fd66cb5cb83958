import { addEffect, Canvas, useFrame } from '@react-three/fiber';
import { useEffect, useState } from 'react';
import { type MouseLook, mouseLook } from 'sametick/page';
import { NeutralToneMapping } from 'three';
import { hideLoading } from '../../common/src/kit/index.js';
import { useObserved, useOwnSeat, useRun } from './hooks.js';
import { Hud } from './ui/hud.js';
import { Lobby } from './ui/lobby.js';
import { useMenu, useWatcher } from './ui/panels.js';
import { Camera } from './view/camera.js';
import { Effects } from './view/effects.js';
import { Fighters } from './view/fighters.js';
import { Scenery } from './view/scenery.js';
import { Things } from './view/things.js';

/** Turns the view by mouse, right stick or finger, and keeps the game's inputs up to date. */
function useLook(canvas: HTMLElement | null): MouseLook | undefined {
  const run = useRun();
  const [look, setLook] = useState<MouseLook>();
  useEffect(() => {
    if (!canvas) return;
    const life = new AbortController();
    const inputs = { yaw: 'yaw', pitch: 'pitch', move: 'move' };
    setLook(mouseLook(canvas, { firstPerson: true, run, inputs, signal: life.signal }));
    return () => life.abort();
  }, [canvas, run]);
  return look;
}

/** The canvas's own loop drives the run, so the game does not begin before it can be seen. */
function RunFrames() {
  const run = useRun();
  useEffect(() => addEffect((nowMs) => run.frame(nowMs)), [run]);
  // A priority takes over the drawing.
  useFrame(({ gl, scene, camera }) => run.starved || gl.render(scene, camera), 1);
  return null;
}

export function App() {
  const [canvas, setCanvas] = useState<HTMLElement | null>(null);
  const inLobby = useObserved(({ phase }) => phase === 'lobby');
  const ownSeat = useOwnSeat();
  const watched = useWatcher(ownSeat === undefined && !inLobby);
  const look = useLook(canvas);
  useMenu(look);
  /** Whose eyes the page looks through. */
  const seat = inLobby ? undefined : (ownSeat ?? watched);

  return (
    <>
      <Canvas
        ref={setCanvas}
        shadows="percentage"
        gl={{ toneMapping: NeutralToneMapping }}
        onCreated={hideLoading}
      >
        <RunFrames />
        <Camera seat={seat} look={ownSeat === undefined ? undefined : look} />
        <Scenery />
        <Things />
        <Fighters eyesOf={seat} />
        <Effects eyesOf={seat} />
      </Canvas>
      {inLobby && <Lobby />}
      {seat !== undefined && <Hud seat={seat} />}
    </>
  );
}

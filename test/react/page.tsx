// A React Three Fiber page on the lab game, with a display that tests refresh by hand.
import { Canvas, useFrame, useThree } from '@react-three/fiber';
import { StrictMode, useRef, useState } from 'react';
import { createRoot } from 'react-dom/client';
import { Instances } from 'sametick/fiber';
import { online } from 'sametick/net';
import { mouseLook, start } from 'sametick/page';
import { Entities, RunProvider, useGameEvent, useObserved, useOnlineStatus, useRun } from 'sametick/react';

const waiting = new Map();
let requests = 0;
const seen = { workers: 0, renders: { hud: 0, puck: 0, crate: 0 }, events: [], lags: [], clicked: [] };
Object.assign(window, {
  requestAnimationFrame: (callback) => waiting.set(++requests, callback) && requests,
  cancelAnimationFrame: (request) => waiting.delete(request),
  Worker: class extends Worker {
    constructor(...args) {
      super(...args);
      seen.workers++;
    }
  },
});

function Hud() {
  window.run = useRun();
  const { jumps } = useObserved(({ jumps }) => ({ jumps }));
  const phase = useOnlineStatus((status) => status?.phase ?? 'local');
  seen.renders.hud++;
  useGameEvent('*', (_, { type }) => void seen.events.push(`${type} after ${jumps}`));
  return <p>{`${jumps} jumps, ${phase}`}</p>;
}

function Puck() {
  const mesh = useRef(null);
  seen.renders.puck++;
  useFrame(() => void seen.lags.push(window.now - window.framedAt));
  return <mesh ref={mesh} name="puck model" />;
}

function Paint() {
  const [lit, setLit] = useState(false);
  window.setLit = setLit;
  return lit ? <meshLambertMaterial /> : <meshBasicMaterial color="red" />;
}

function Scene() {
  const barrels = useRef(null);
  window.scene = useThree((state) => state.scene);
  return (
    <>
      <Entities kind="puck">
        <Puck />
      </Entities>
      <Entities kind="crate">
        {({ entity }) => ++seen.renders.crate && <mesh name={`crate ${entity}`} />}
      </Entities>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: a three.js group is no HTML element */}
      <group onClick={(event) => seen.clicked.push(barrels.current.entityAt(event))}>
        <Instances kind="barrel" ref={barrels}>
          <sphereGeometry args={[0.4]} />
          <Paint />
        </Instances>
      </group>
    </>
  );
}

/** Nothing needs to be drawn. */
const renderer = () => ({ render() {}, setSize() {}, setPixelRatio() {} });
const canvas = (children) => (
  <Canvas gl={renderer} style={{ position: 'fixed', inset: 0 }}>
    {children}
  </Canvas>
);
const showLoading = ({ error }) => <p>{error?.message ?? 'loading'}</p>;
const provide = (options, children) => (
  <RunProvider fallback={showLoading} {...options}>
    {children}
  </RunProvider>
);
const pages = {
  nothing: () => null,
  game: (options) =>
    provide(
      options,
      <>
        <Hud />
        {canvas(<Scene />)}
      </>,
    ),
  emptyCanvas: () => canvas(<group ref={() => void Object.assign(window, { drawing: true })} />),
  runInCanvas: (run) => canvas(provide({ run }, <Scene />)),
};

const root = createRoot(document.body.appendChild(document.createElement('div')));
Object.assign(window, {
  seen,
  waiting,
  start,
  online,
  mouseLook,
  now: 1e9,
  show: (name, argument) => root.render(<StrictMode>{pages[name](argument)}</StrictMode>),
  async refresh(count) {
    for (let frame = 0; frame < count; frame++) {
      window.now = window.realTime ? performance.now() : window.now + 1000 / 60;
      for (const [request, callback] of [...waiting]) if (waiting.delete(request)) callback(window.now);
      await window.run?.idle();
      await new Promise((resolve) => setTimeout(resolve));
    }
  },
});
